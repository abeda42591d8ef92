"""What a live figure sends, to a host that shows no thread's output and frames each output."""

import signal
import threading
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from helpers import widgets
from helpers.datasets import three_clusters
from helpers.model import softmax
from helpers.training import train
from softmax_course.figures import kernel, live


@pytest.fixture
def page(monkeypatch):
    """All that widgets display and send, each with the thread that did so."""
    seen = SimpleNamespace(outputs=[], news=[], threads=set())

    def keeping(things):
        def keep(*arguments, **_):
            things.append(arguments[-1])
            seen.threads.add(threading.current_thread())

        return keep

    monkeypatch.setattr(live, "display", keeping(seen.outputs))
    monkeypatch.setattr(live.DisplayHandle, "display", keeping(seen.outputs))
    monkeypatch.setattr(live.DisplayHandle, "update", keeping(seen.outputs))
    monkeypatch.setattr(live.LiveFigure, "_send", keeping([]))
    monkeypatch.setattr(live.LiveFigure, "send", keeping(seen.news))
    return seen


def test_a_run_is_streamed_only_in_answer_to_the_page(page):
    go = threading.Event()

    def fit(*data, watch, **options):
        def held(*state):
            watch(*state)
            assert options["lr"] != 1 or go.wait(60)

        train(*data, watch=held, **options)

    widget = widgets.LearningRate(fit, three_clusters(), lambda W, b: (1, 1))
    widget._ipython_display_()
    state = widget.get_state()
    widget._receive(widget, {"view": 7, "id": 1, "events": [{"name": "lr", "value": 1}]}, [])
    while "frame" not in page.news[-1]:
        widget._receive(widget, {"view": 7}, [])
    assert page.news[-1]["busy"] and "% …<" in page.news[-1]["frame"]["svg"]
    go.set()
    widget.wait()
    widget._receive(widget, {"view": 7}, [])
    assert not page.news[-1]["busy"] and "first. rate 1," in page.news[-1]["frame"]["result"]
    assert "first. rate 1," in page.outputs[-1]["text/html"]  # the still is ready for a save

    widget._receive(widget, {"view": 7}, [])
    assert page.news[-1] == {"to": 7, "busy": False}
    widget._receive(widget, {"view": 8, "all": True}, [])
    assert page.news[-1].keys() == {"to", "busy", "frame", "background"}
    assert page.threads == {threading.current_thread()}
    assert widget.get_state() == state  # which a host may save, so no photo gets into it


def test_an_interrupt_while_a_question_waits_stops_the_work_and_is_answered(page, monkeypatch):
    widget = widgets.SoftmaxExplorer(softmax)
    widget._ipython_display_()
    monkeypatch.setattr(widget._worker, "wait", lambda *_: signal.raise_signal(signal.SIGINT))
    monkeypatch.setattr(kernel, "get_ipython", lambda: SimpleNamespace(kernel=None))
    monkeypatch.setattr(kernel, "asyncio", SimpleNamespace(get_running_loop=lambda: loop))
    loop, before = Mock(), signal.getsignal(signal.SIGINT)
    try:
        widget._receive(widget, {"view": 7}, [])
    finally:
        signal.signal(signal.SIGINT, before)
    loop.call_soon_threadsafe.assert_called_once_with(kernel.stop_all)
    assert page.news[-1]["to"] == 7


def test_in_frames_of_their_own_the_outputs_show_one_picture_and_none_beside_the_view(
    page, browser
):
    widgets.SoftmaxExplorer(softmax)._ipython_display_()
    assert ["application/vnd.jupyter.widget-view+json" in o for o in page.outputs] == [True, False]
    shown = []
    with browser.new_page() as frame:
        for output in page.outputs:
            frame.set_content(output["text/html"])
            shown.append(frame.locator("img").is_visible())
    assert shown == [True, False]  # a host shows the first only when it cannot show the view


# live.js, with a host that only collects what the page sends.
SHOW = """async ([source, state]) => {
    const module = await import(URL.createObjectURL(new Blob([source], {type: 'text/javascript'})))
    Object.assign(window, {asked: [], on: {}})
    const model = {get: k => state[k], send: m => asked.push(m), on: (name, f) => on[name] = f}
    module.default.render({model, el: document.body})
}"""


def test_stop_brings_the_picture_up_to_date_after_an_answer_was_lost(page, browser):
    widget = widgets.SoftmaxExplorer(softmax)
    widget._ipython_display_()

    def exchange(is_lost=False):
        page.news.clear()
        for message in tab.evaluate("asked.splice(0)"):
            widget._receive(widget, message, [])
        for news in [] if is_lost else page.news:
            tab.evaluate("news => on['msg:custom'](news)", news)

    with browser.new_page() as tab:
        tab.evaluate(
            SHOW, [widget._esm, {"_plan": widget._plan, "_first_news": widget._first_news}]
        )
        exchange()
        tab.get_by_role("slider", name="dog").fill("5")
        exchange(is_lost=True)
        widget.wait()
        widget._tell()  # the frame goes the same way, if it was too late for that answer
        assert not tab.get_by_text("0.980", exact=True).count()
        tab.get_by_role("button", name="Stop").click()
        exchange()
        assert tab.get_by_text("0.980", exact=True).count()
        assert tab.locator(".live-figure").get_attribute("data-state") == "ready"


@pytest.mark.parametrize(
    "request_of",
    [
        lambda cell: {"metadata": {"cellId": cell}, "content": {"code": "same"}},
        lambda cell: {"metadata": {"colab": {"cell_id": cell}}, "content": {"code": "same"}},
        lambda cell: {"metadata": {}, "content": {"code": cell}},
    ],
)
def test_a_cell_is_known_however_the_host_names_it(request_of, monkeypatch):
    monkeypatch.setattr(
        kernel, "get_ipython", lambda: SimpleNamespace(get_parent=lambda: request_of("a"))
    )
    assert kernel.cell() == "a"


def test_a_reloaded_page_is_told_only_of_cells_that_still_show_a_widget(page, monkeypatch):
    monkeypatch.setattr(kernel, "OPEN", {})
    widget = widgets.SoftmaxExplorer(softmax)
    assert kernel.shown().data == {}
    for cell in "ab":
        monkeypatch.setattr(kernel, "cell", lambda cell=cell: cell)
        widget._ipython_display_()
    kernel._before_cell(None)  # b is run again
    assert kernel.shown().data == {"a": [widget._about]}
