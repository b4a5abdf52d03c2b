"""Which questions have one answer."""

import pytest

from whereat.pool import guard, wording


def pairs(text):
    return [[side.strip() for side in line.split(" ~ ")] for line in text.strip().splitlines()]


SAME = """
    How do I rename a branch in git? ~ git rename branch
    k8s ingress timeout ~ Kubernetes: ingress timeouts
    rotate a json web token ~ rotate a JWT
    a11y audit in chrome ~ accessibility audit in chrome
    python3 walrus operator ~ python 3 walrus operator
    node v20 test runner ~ Node.js 20 test runner
    copy a file from the host to a container ~ copy a file to a container from the host
    How can I turn off telemetry in Next.js? ~ How to disable nextjs telemetry
    nginx doesn't start ~ nginx does not start
    redis vs memcached ~ memcached vs redis
    In Python, sort tuples by length ~ sort tuples by length in Python
    How to convert a string to an int in Go ~ golang convert str to integer
"""
DIFFERENT = """
    python 3.1 features ~ python 3.10 features
    django features ~ django 5 features
    python 3 with django 4 ~ django 3 with python 4
    upgrade from vue 2 to 3 ~ upgrade from vue 3 to 2
    install docker ~ install docker on windows
    resize a window ~ resize windows
    c string split ~ c++ string split
    c# string split ~ c++ string split
    java closures ~ javascript closures
    ios file access ~ io file access
    grep -r meaning ~ grep -R meaning
    strftime %m meaning ~ strftime %M meaning
    javascript == semantics ~ javascript === semantics
    typescript ?? operator ~ typescript ?. operator
    python *args ~ python **args
    rust &str length ~ rust str length
    rails save ~ rails save!
    python with statement ~ python for statement
    javascript for in loop ~ javascript for of loop
    sql IN performance ~ sql ON performance
    python sort a list ~ python sorted list
    python iterator protocol ~ python iterable protocol
    assertEqual usage ~ assertEquals usage
    How do I use docker stop? ~ How do I use docker kill?
    What does `remove` do on a std vector? ~ What does `erase` do on a std vector?
    get an environment variable in go ~ set an environment variable in go
    Is X a subclass of Y ~ Is Y a subclass of X
    update all packages with apt ~ upgrade all packages with apt
    excel IF function ~ excel IFS function
    excel sumif example ~ excel sumifs example
    http get request in go ~ http request in go
    rows in A but not in B ~ rows in B but not in A
    flatten a list ~ flatten a list of lists
    list of dicts in pandas ~ dict of lists in pandas
    convert list to set in java ~ convert set to list in java
    convert string to int in java ~ java int string convert
    convert json to an object ~ convert json
    copy files to a container ~ copy files from a container
    migrate from mysql to postgres ~ how to migrate to mysql from postgres
    replace tabs with spaces ~ how do I replace spaces with tabs in a file
    is rust faster than go ~ is go faster than rust
    does numpy require scipy ~ does scipy require numpy
    run a hook before commit ~ run a hook after commit
    tests pass locally but not in ci ~ tests pass in ci but not locally
    install with pip without conda ~ install with conda without pip
    nginx starts ~ nginx won't start
    why use a mutex ~ how to use a mutex
    scale up a deployment ~ scale down a deployment
    конвертировать json в yaml ~ конвертировать yaml в json
    ¿cómo pasar de json a yaml? ~ ¿cómo pasar de yaml a json?
    ts coverage report ~ test suite coverage report
    how do I fix it ~ how do I fix this error
"""


@pytest.mark.parametrize(("a", "b"), pairs(SAME))
def test_a_rewording_passes(a, b):
    assert guard.compare(a, b).objection == guard.compare(b, a).objection == ""


@pytest.mark.parametrize(("a", "b"), pairs(DIFFERENT))
def test_a_near_miss_is_stopped(a, b):
    assert guard.compare(a, b).objection and guard.compare(b, a).objection
    assert wording.key(a) != wording.key(b)


def test_case_spacing_and_the_final_stop_do_not_change_the_key():
    assert wording.key("  What is  a\nMonad?") == wording.key("what is a monad")


@pytest.mark.parametrize(
    ("question", "latest"),
    [("latest Rust version", True), ("is npm down today", True), ("get the current directory", False)],
)
def test_questions_about_the_present_are_told_apart(question, latest):
    assert wording.asks_for_latest(question) == latest
