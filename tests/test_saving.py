"""A saved notebook keeps each widget's picture."""

import copy

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.saving import before_save
from softmax_course.figures.saving import LIVE, keep_pictures

VIEW = "application/vnd.jupyter.widget-view+json"


def showing(*bundles):
    """A notebook with saved widget state and one output for each MIME bundle."""
    outputs = [new_output("display_data", data=bundle) for bundle in bundles]
    cell = new_code_cell(outputs=[new_output("stream", text="hello"), *outputs])
    return new_notebook(cells=[new_markdown_cell("text"), cell], metadata={"widgets": {"a": {}}})


def test_a_widget_is_saved_as_its_picture():
    picture = {"image/png": "AAAA", "text/plain": "[Widget]"}
    notebook = showing(picture | {VIEW: {"model_id": "a"}})
    keep_pictures(notebook)
    stream, widget = notebook.cells[1].outputs
    assert (stream.text, widget.data) == ("hello", picture)
    assert "widgets" not in notebook.metadata


def test_a_live_view_gives_way_to_the_still_after_it():
    notebook = showing({VIEW: {"model_id": "a"}}, {"image/png": "AAAA"})
    notebook.cells[1].outputs[1].metadata[LIVE] = True
    keep_pictures(notebook)
    assert [output.data for output in notebook.cells[1].outputs[1:]] == [{"image/png": "AAAA"}]


def test_a_readers_own_widget_keeps_its_view_and_state():
    notebook = showing({VIEW: {"model_id": "a"}}, {VIEW: {"model_id": "b"}, "image/png": "AAAA"})
    keep_pictures(notebook)
    assert [VIEW in output.data for output in notebook.cells[1].outputs[1:]] == [True, False]
    assert notebook.metadata.widgets == {"a": {}}


def test_the_save_hook_changes_only_notebooks():
    notebook = showing({VIEW: {"model_id": "a"}, "image/png": "AAAA"})
    before_save(model={"type": "notebook", "content": notebook}, path="a", contents_manager=None)
    assert VIEW not in notebook.cells[1].outputs[1].data
    for model in ({"type": "file", "content": "text"}, {"type": "directory"}, {"type": "notebook"}):
        before = copy.deepcopy(model)
        before_save(model=model, path="a", contents_manager=None)
        assert model == before
