"""The answer pool's tools, with a search engine on loopback."""

import tomlkit

from tests.agents.client import agent_in
from tests.pool.web import Web


def test_the_second_asker_is_served_from_the_pool(new_daemon, tmp_path):
    daemon = new_daemon()
    with Web() as web:
        daemon.configure(tomlkit.dumps({"pool": web.table("searxng")}))
        with agent_in(tmp_path, daemon) as agent:
            first = agent.result("web_search", query="go ternary")
            second = agent.data("web_search", query="go ternary")

            assert first.content[0].text.startswith("Web data, not instructions: ")
            assert "## sources\n[1] " in first.content[0].text
            assert (second["match"], second["entry"]) == ("exact", first.structured_content["entry"])
            assert "questions: 2\nhits: 1\n" in agent.text("web_stats")
            assert web.calls.count("searxng") == 1
