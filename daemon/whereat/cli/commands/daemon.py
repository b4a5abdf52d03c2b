"""`whereat daemon`."""

from argparse import Namespace

from whereat.cli import asking, output
from whereat.cli.parser import Parser
from whereat.protocol import client, launch, places


def define_daemon(parser: Parser) -> None:
    parser.action("start", "Start the daemon; any command does so by itself").runs(_start)
    parser.action("stop", "Stop the daemon, and keep hooks from starting it again").runs(_stop)
    parser.action("status", "Show the daemon's version and process; exits 1 if none runs").runs(_status)
    parser.action("run", "Run the daemon in the foreground, as for a service manager").runs(_run)
    parser.action("socket", "Print the path of the socket").runs(_socket)


def _start(args: Namespace) -> int:
    return _describe(args, asking.daemon())


def _status(args: Namespace) -> int:
    if connection := client.running():
        asking.note_variables(connection)
        return _describe(args, connection)
    return output.report(args, None, lambda: output.line("The daemon is not running."), found=False)


def _describe(args: Namespace, connection: client.Client) -> int:
    hello = connection.hello
    shown = {"version": hello["version"], "protocol": hello["protocol"], "pid": hello["pid"]}
    shown |= {"socket": places.socket_path(), "log": places.log_file()}
    return output.report(args, hello, lambda: output.fields(shown))


def _stop(args: Namespace) -> int:
    stopped = launch.stop()
    said = "The daemon has stopped." if stopped else "The daemon was not running."
    return output.report(args, {"stopped": stopped}, lambda: output.line(said))


def _run(args: Namespace) -> int:
    from whereat.server import lifecycle

    lifecycle.run()
    return 0


def _socket(args: Namespace) -> int:
    return output.report(args, {"socket": places.socket_path()}, lambda: output.line(places.socket_path()))
