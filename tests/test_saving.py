"""A saved notebook keeps each widget's picture."""

import copy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.saving import before_save
from softmax_course.figures.saving import LIVE, keep_pictures, standing_by

VIEW = "application/vnd.jupyter.widget-view+json"
IPYMPL = {VIEW: {"model_id": "b"}, "image/png": "BBBB"}


def showing(*bundles):
    """A notebook with saved widget state and one output for each MIME bundle."""
    outputs = [new_output("display_data", data=bundle) for bundle in bundles]
    cell = new_code_cell(outputs=[new_output("stream", text="hello"), *outputs])
    return new_notebook(cells=[new_markdown_cell("text"), cell], metadata={"widgets": {"a": {}}})


def with_live_figure(*others):
    notebook = showing({VIEW: {"model_id": "a"}}, {"text/html": standing_by("<img>")}, *others)
    notebook.cells[1].outputs[1].metadata[LIVE] = True
    return notebook


def test_a_live_view_and_its_state_give_way_to_the_still():
    notebook = with_live_figure()
    keep_pictures(notebook)
    stream, still = notebook.cells[1].outputs
    assert (stream.text, still.data) == ("hello", {"text/html": "<img>"})
    assert "widgets" not in notebook.metadata


@pytest.mark.parametrize("theirs", [{VIEW: {"model_id": "b"}}, IPYMPL])
def test_another_librarys_widget_keeps_its_view_and_state(theirs):
    notebook = with_live_figure(theirs)
    keep_pictures(notebook)
    assert [output.data for output in notebook.cells[1].outputs[2:]] == [theirs]
    assert notebook.metadata.widgets == {"a": {}}


@pytest.mark.parametrize("bundles", [[], [IPYMPL]])
def test_a_notebook_with_no_live_figure_is_left_alone(bundles):
    notebook = showing(*bundles)
    before = copy.deepcopy(notebook)
    keep_pictures(notebook)
    assert notebook == before


def test_the_save_hook_changes_only_notebooks():
    notebook = with_live_figure()
    before_save(model={"type": "notebook", "content": notebook}, path="a", contents_manager=None)
    assert VIEW not in notebook.cells[1].outputs[1].data
    for model in ({"type": "file", "content": "text"}, {"type": "directory"}, {"type": "notebook"}):
        before = copy.deepcopy(model)
        before_save(model=model, path="a", contents_manager=None)
        assert model == before
