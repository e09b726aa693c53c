import base64
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from evoscope.network import Shape
from evoscope.network.activations import ACTIVATIONS
from tests.browser.run_page import drawn, expect_position, go_to_frame, open_tab, run_on
from tests.browser.steps import catch_sockets, send, start_run
from tests.client import until

pytestmark = pytest.mark.needs("chromium")


def frame(iteration, **more):
    """Three members, of which member m is at x = 10 * iteration + m."""
    x, shares = [10 * iteration + m for m in range(3)], [0.25, 0.5, 0.75]
    members = {"x": x, "y": [0, 1, 2], "accuracy": shares, "fitness": shares}
    summary = {"best": 0.75, "mean": 0.5, "worst": 0.25, "diversity": 1, "explained": 0.125}
    counts = {"iteration": iteration, "evaluations": 3 * iteration + 3, "seconds": iteration}
    return {"type": "frame"} | counts | summary | members | more


@pytest.fixture(scope="module")
def run_id(api):
    return run_on(api)


@pytest.fixture
def play(page, run_id):
    """Opens a run's page and sends it these events in place of its own."""

    def open_with(events, **changes):
        sockets = catch_sockets(page)
        running = {"status": "running", "report": None} | changes
        page.route(
            f"**/api/v1/runs/{run_id}",
            lambda route: route.fulfill(json=route.fetch().json() | running),
        )
        page.goto(f"/runs/{run_id}")
        send(page, sockets, 0, events)
        return sockets

    return open_with


def test_a_reload_in_mid_run_loses_nothing_and_cancel_keeps_the_best(page, api):
    start_run(page, api, "pso", max_iterations=10**9)
    expect_position(page, r"[\d,]+ of [\d,]{2,}")
    go_to_frame(page, 3)
    page.wait_for_url("**?iteration=3")
    before = drawn(page, "#population", "picture.cloud.x")

    page.reload()
    expect_position(page, r"3 of [\d,]{2,}")
    expect(page.locator("#status")).to_have_text("running")
    assert drawn(page, "#population", "picture.cloud.x") == before
    open_tab(page, "Understand")
    expect(page.get_by_text("This fills in when the run ends.")).to_be_visible()

    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#status")).to_have_text("cancelled")
    expect(page.locator("#effort")).to_contain_text("kept the best network so far")


def test_play_pause_speed_and_replay(page, run_id):
    page.goto(f"/runs/{run_id}?iteration=7")
    expect_position(page, "7 of 30")
    page.get_by_label("Speed").select_option("8")
    page.get_by_role("button", name="Play").press("Enter")
    expect_position(page, "30 of 30")
    page.get_by_label("Speed").select_option("0.25")
    page.get_by_role("button", name="Replay").click()
    page.get_by_role("button", name="Pause").click()
    page.wait_for_url(re.compile(r"iteration=[12]?\d$"))
    page.get_by_role("button", name="Skip to end").click()
    expect_position(page, "30 of 30")


def test_the_newest_frames_of_a_live_run_last_until_the_next_batch_is_due(page, play):
    page.clock.install(time=0)
    play([frame(i) for i in range(300)])
    expect_position(page, r"\d+ of 299")
    go_to_frame(page, 290)
    page.clock.pause_at(3_600)
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(250)  # at the full pace of 66 a second, nine frames would take half of that
    expect_position(page, "29[3-8] of 299")
    page.clock.run_for(500)
    expect_position(page, "299 of 299")


def test_with_reduced_motion_only_the_newest_frame_is_drawn(page, play):
    page.emulate_media(reduced_motion="reduce")
    play([frame(i) for i in range(50)])
    assert drawn(page, "#population", "picture.cloud.x") == [490, 491, 492]


def test_a_dropped_socket_says_so_and_goes_on_after_its_last_event(page, play):
    sockets = play([frame(0), {"type": "from the future"}, frame(1)])
    expect_position(page, "1 of 1")
    notice = page.locator("#connection")
    expect(notice).to_be_hidden()
    # The notice goes again as soon as the socket is back, so it is watched from inside the page.
    notice.evaluate("""notice => {
        const record = () => (notice.wasShown ||= !notice.hidden);
        new MutationObserver(record).observe(notice, {attributes: true});
    }""")
    sockets[0].close()

    send(page, sockets, 1, [frame(1), frame(2)], after=3)
    assert sockets[1].url.endswith("?after=3")
    expect_position(page, "2 of 2")
    expect(notice).to_be_hidden()
    assert notice.evaluate("notice => notice.wasShown")
    assert drawn(page, "#curves", "picture.lines[0].x") == [0, 1, 2]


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
def test_the_path_of_a_member_chosen_by_keyboard(page, play, frames, path):
    play(frames)
    expect_position(page, "2 of 2")
    dots = page.get_by_role("application")
    dots.press("ArrowRight")
    dots.press("ArrowRight")
    expect(page.locator("#population .tooltip")).to_have_text("Member 2: 50.0%")
    dots.press("Enter")
    assert [x for x, _ in drawn(page, "#population", "picture.paths[0]?.points")] == path


def test_a_click_counts_though_a_frame_is_drawn_while_the_button_is_down(page, play):
    sockets = play([frame(0)])
    x, y = drawn(page, "#population", "x(2)"), drawn(page, "#population", "y(2)")
    page.locator("#population").hover(position={"x": x, "y": y})
    expect(page.locator("#population .tooltip")).to_have_text("Member 3: 75.0%")
    page.mouse.down()
    send(page, sockets, 0, [frame(1)], after=1)
    expect_position(page, "1 of 1")
    page.mouse.up()
    expect(page.get_by_label("Members to follow")).to_have_value("3")


def test_axes_stay_steady_unless_the_population_flies_apart(page, play):
    play([frame(i, x=[-each, 0, each]) for i, each in enumerate([1, 2, 0.5, 1_000])])
    expect_position(page, ". of 3")
    ends = []
    for index in range(4):
        go_to_frame(page, index)
        ends.append(drawn(page, "#population", "picture.x.range[1]"))
    assert 2 < ends[0] == ends[1] == ends[2] < 3
    assert ends[3] > 1_000
    go_to_frame(page, 2)
    page.get_by_label("Zoom to the members").check()
    assert 0.5 < drawn(page, "#population", "picture.x.range[1]") < 1


def test_the_whole_runs_view_has_an_address_and_several_trajectories(page, api, run_id):
    whole = api.get(f"/runs/{run_id}/whole-run").json()
    page.goto(f"/runs/{run_id}?iteration=12")
    first_share = f"{whole['explained_by_first']:.1%} of the whole run's"
    expect(page.locator("#explained")).to_contain_text(first_share)
    page.get_by_role("button", name="Best three").click()
    page.get_by_label("Whole run").check()
    page.reload()
    expect(page.locator("#explained")).to_contain_text(
        f"{sum(whole['explained']):.1%} of the whole"
    )
    picture = drawn(page, "#population")
    assert picture["cloud"]["x"] == whole["populations"][12]["x"]
    assert len(picture["paths"]) == len(drawn(page, "#member-curves", "picture.lines")) == 3
    for path in picture["paths"]:
        expected = [population["x"][path["member"]] for population in whole["populations"][:13]]
        assert [x for x, _ in path["points"]] == expected
    page.go_back()
    expect(page.get_by_label("First population")).to_be_checked()
    expect(page.locator("#explained")).to_contain_text(first_share)


@pytest.mark.parametrize(
    "network",
    [
        {"hidden": []},
        *({"hidden": [6, 5], "activation": name} for name in ACTIVATIONS),
        {"hidden": [80, 80]},  # too large for frames
    ],
    ids=lambda network: network.get("activation", str(network["hidden"])),
)
def test_the_boundary_at_a_frame_is_the_one_that_the_server_works_out(page, api, network):
    rows = "".join(f"{'ab'[i % 2]},{i % 3 + i % 7 / 9},{i % 5},{i},k{i % 3}\n" for i in range(60))
    run_id = run_on(api, f"ward,p,q,r,kind\n{rows}".replace(",59,", ",0,"), network=network)
    page.goto(f"/runs/{run_id}?iteration=9&x=q&y=p")
    expect_position(page, "9 of 30")
    asked = {"x": "q", "y": "p", "iteration": 9}
    expected = api.get(f"/runs/{run_id}/boundary", params=asked).json()
    found = drawn(page, "#boundary .chart", "picture.boundary")
    assert found["predicted"] == expected["predicted"]
    np.testing.assert_allclose(found["lead"], expected["lead"], atol=1e-3)


def test_the_boundary_moves_while_the_run_still_goes(page, api, run_id, play):
    sizes = api.get(f"/runs/{run_id}/plane").json()["network"]["sizes"]
    genome = np.zeros(Shape(tuple(sizes)).genes, "<f4")
    genome[-1] = 1  # the last class's bias
    sockets = play([frame(0, genome=base64.b64encode(genome).decode())])
    assert np.unique(drawn(page, "#boundary .chart", "picture.boundary")["predicted"]) == [2]
    send(page, sockets, 0, [frame(1, genome=base64.b64encode(-genome).decode())], after=1)
    expect_position(page, "1 of 1")
    assert np.unique(drawn(page, "#boundary .chart", "picture.boundary")["predicted"]) == [0]


def test_progress_gives_the_time_left_and_then_the_stage(page, play):
    sockets = play([frame(0), frame(10, seconds=4)])
    expect(page.locator("#stage")).to_have_text("Iteration 10 · about 8 s left")
    assert page.get_by_role("progressbar").evaluate("bar => bar.value") == pytest.approx(1 / 3)
    send(page, sockets, 0, [{"type": "stage", "title": "Polishing"}], after=2)
    expect(page.locator("#stage")).to_have_text("Polishing")


def test_nearly_two_hours_left_is_not_rounded_down_to_100_minutes(page, play):
    play([frame(0), frame(10, seconds=3_550)])
    expect(page.locator("#stage")).to_have_text("Iteration 10 · up to 120 min left")


def test_a_waiting_run_shows_its_place_in_the_queue_and_says_when_it_is_deleted(page, api):
    busy = start_run(page, api, "pso", max_iterations=10**9)
    try:
        until(lambda: api.get(f"/runs/{busy}").json()["started_at"])
        ahead = start_run(page, api, "pso", max_iterations=1)
        own = start_run(page, api, "pso", max_iterations=1)
        expect(page.locator("#stage")).to_have_text("Place 2 in the queue · 1 worker")
        api.post(f"/runs/{ahead}/cancel")
        expect(page.locator("#stage")).to_have_text("Next in the queue · 1 worker")
        api.delete(f"/runs/{own}").raise_for_status()
        expect(page.locator("#failure")).to_contain_text("The run was deleted")
    finally:
        api.post(f"/runs/{busy}/cancel")


def test_a_continued_run_goes_on_from_the_last_iteration(page, api, run_id):
    later = api.post(f"/runs/{run_id}/continue", json={"stop": {"max_iterations": 5}}).json()
    page.goto(f"/runs/{later['id']}?iteration=0")
    link = page.get_by_role("link", name="an earlier run")
    expect(link).to_have_attribute("href", f"/runs/{run_id}")
    expect_position(page, "30 of 35")
    assert drawn(page, "#curves", "picture.x.range")[0] == 30
