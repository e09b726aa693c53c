import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import catch_sockets, id_in_address, plotted, send, start_run

pytestmark = pytest.mark.needs("chromium")


def frame(iteration, **more):
    """Three members, of which member m is at x = 10 * iteration + m."""
    x, shares = [10 * iteration + m for m in range(3)], [0.25, 0.5, 0.75]
    members = {"x": x, "y": [0, 1, 2], "accuracy": shares, "fitness": shares}
    summary = {"best": 0.75, "mean": 0.5, "worst": 0.25}
    return {"type": "frame", "iteration": iteration} | summary | members | more


def test_a_reload_in_mid_run_loses_nothing_and_cancel_keeps_the_best(page, api):
    start_run(page, api, "pso", max_iterations=10**9)
    page.get_by_label("Frame").wait_for()
    expect(page.locator("#position")).to_contain_text(re.compile(r"of [\d,]{2,}"))
    page.get_by_label("Frame").fill("3")
    before = plotted(page, "population")[1]["x"]

    page.reload()
    expect(page.locator("#position")).to_contain_text(re.compile(r"of [\d,]{2,}"))
    expect(page.locator("#status")).to_have_text("running")
    page.get_by_label("Frame").fill("3")
    assert plotted(page, "population")[1]["x"] == before

    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#status")).to_have_text("cancelled")
    expect(page.locator("#effort")).to_contain_text("kept the best network so far")
    expect(page.get_by_role("link", name="model.json")).to_be_visible()


def test_a_dropped_socket_says_so_and_goes_on_after_its_last_event(page, api):
    sockets = catch_sockets(page)
    start_run(page, api, "pso", max_iterations=1)
    send(page, sockets, 0, [frame(0), {"type": "from the future"}, frame(1)])
    expect(page.locator("#position")).to_have_text("Iteration 1 of 1")
    notice = page.locator("#connection")
    expect(notice).to_be_hidden()
    # The notice goes again as soon as the socket is back, so it is watched from inside the page.
    notice.evaluate("""notice => {
        const record = () => (notice.wasShown ||= !notice.hidden);
        new MutationObserver(record).observe(notice, {attributes: true});
    }""")
    sockets[0].close()

    send(page, sockets, 1, [frame(2)], after=3)
    assert sockets[1].url.endswith("?after=3")
    expect(page.locator("#position")).to_have_text("Iteration 2 of 2")
    expect(notice).to_be_hidden()
    assert notice.evaluate("notice => notice.wasShown")
    assert plotted(page, "curves")[0]["x"] == [0, 1, 2]


@pytest.mark.parametrize(
    ("frames", "path"),
    [
        pytest.param([frame(0), frame(1), frame(2)], [1, 11, 21], id="its own"),
        pytest.param(
            [frame(0), frame(1, parents=[1, 1, 0]), frame(2, parents=[0, 2, 2])],
            [0, 12, 21],
            id="its line of parents",
        ),
        pytest.param(
            [frame(0), frame(1, parents=[1, 1, -1]), frame(2, parents=[0, 2, 2])],
            [12, 21],
            id="back to a newcomer",
        ),
        pytest.param([frame(i, mean_point=[i / 2, 0]) for i in range(3)], [0, 0.5, 1], id="mean's"),
    ],
)
def test_the_path_of_a_member_chosen_by_keyboard(page, api, frames, path):
    sockets = catch_sockets(page)
    start_run(page, api, "pso", max_iterations=1)
    send(page, sockets, 0, frames)
    expect(page.locator("#position")).to_have_text("Iteration 2 of 2")
    page.get_by_label("Member").press("2")
    assert plotted(page, "population")[0]["x"] == path


def test_a_click_counts_though_a_frame_is_drawn_while_the_button_is_down(page, api):
    sockets = catch_sockets(page)
    start_run(page, api, "pso", max_iterations=1)
    send(page, sockets, 0, [frame(0)])
    dot = page.locator("#population .point").nth(2).bounding_box()
    page.mouse.move(dot["x"] + 5, dot["y"] + 5)
    page.mouse.down()
    send(page, sockets, 0, [frame(1)], after=1)
    expect(page.locator("#position")).to_have_text("Iteration 1 of 1")
    page.mouse.up()
    expect(page.get_by_label("Member")).to_have_value("3")


def test_axes_stay_steady_unless_the_population_flies_apart(page, api):
    sockets = catch_sockets(page)
    start_run(page, api, "pso", max_iterations=1)
    spreads = [1, 2, 0.5, 1_000]
    send(page, sockets, 0, [frame(i, x=[-each, 0, each]) for i, each in enumerate(spreads)])
    expect(page.locator("#position")).to_contain_text("of 3")
    ends = []
    for index in range(4):
        page.get_by_label("Frame").fill(str(index))
        ends.append(page.locator("#population").evaluate("plot => plot.layout.xaxis.range[1]"))
    assert 2 < ends[0] == ends[1] == ends[2] < 3
    assert ends[3] > 1_000


def test_stages_show_beside_the_status_and_then_in_the_result(page, api):
    def with_stages(route):
        run = route.fetch().json()
        if ended:
            stage = {"title": "Polishing", "validation_accuracy": 0.5, "validation_loss": None}
            run["report"]["stages"] = [stage]
        route.fulfill(json=run if ended else run | {"status": "running", "report": None})

    start_run(page, api, "pso", max_iterations=1)
    expect(page.locator("#result")).to_be_visible()
    sockets, ended = catch_sockets(page), False
    page.route("**/api/v1/runs/*", with_stages)
    page.reload()
    send(page, sockets, 0, [{"type": "stage", "title": "Polishing"}])
    expect(page.get_by_text("Polishing")).to_be_visible()

    ended = True
    send(page, sockets, 0, [{"type": "status", "status": "succeeded"}], after=1)
    expect(page.get_by_role("row", name="Polishing 50.0%")).to_be_visible()
    expect(page.get_by_text("This run has no population to show.")).to_be_visible()


def test_a_continued_run_goes_on_from_the_last_iteration(page, api):
    earlier = start_run(page, api, "pso", max_iterations=30)
    page.get_by_role("button", name="Continue").click()
    link = page.get_by_role("link", name="an earlier run")
    expect(link).to_have_attribute("href", f"/runs/{earlier}")
    assert id_in_address(page) != earlier
    page.get_by_label("Frame").fill("0")
    expect(page.locator("#position")).to_contain_text("Iteration 30 of")
    assert page.locator("#curves").evaluate("plot => plot.layout.xaxis.range[0]") == 30
