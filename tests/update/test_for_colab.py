"""A copy for Colab stays one through an update, and no other copy becomes one."""

import shutil

import pytest

from tests.update.course import ANSWER, NAME, editing, files, valid


@pytest.fixture
def colab(course):
    with course.teacher() as cells:
        cells.metadata["kernelspec"] = {"name": "conda-env-mine", "display_name": "Mine"}
        cells["shifted"].metadata["tags"] = ["own-version"]
        cells["prose"].source = "See [lesson 04](../04_loss.ipynb#top), and `f[0](x.T)`."
    shutil.rmtree(course.folder)
    course.command("--colab", "first-source")
    return course


def test_it_has_colabs_kernel_and_no_link_to_a_file(colab):
    with editing(colab.copy) as cells:
        assert cells.metadata["kernelspec"]["name"] == "python3"
        assert cells["prose"].source == "See lesson 04, and `f[0](x.T)`."


def test_a_plain_update_keeps_it_for_colab_and_adds_more_of_its_kind(colab):
    before = valid(colab.copy)
    assert colab.command().splitlines()[2:] == [f"  kept   {NAME}"]
    with colab.student() as cells:
        cells["a1"].source = before["a1"].source = ANSWER
    colab.reword()
    colab.publish("04_new.ipynb")
    after = colab.update()
    assert after.sources()[1:] == before.sources()[1:] and "Really" in after[0].source
    assert after["shifted"].metadata.cellView == "form"
    assert valid(colab.folder / "04_new.ipynb")["colab-install"] == after["colab-install"]


def test_another_source_needs_an_update_and_what_colab_saves_is_no_work(colab):
    with colab.student() as cells:
        for cell in cells:
            cell.metadata |= {"id": "x", "colab": {}, "outputId": "y", "executionInfo": {}}
        del cells["shifted"].metadata["cellView"]
    before = files(colab.folder)
    assert "from another source" in colab.command("--colab", "second-source")
    assert files(colab.folder) == before
    text = "".join(colab.update("--colab", "second-source", only_ran=True).sources())
    assert "second-source" in text and "first-source" not in text


@pytest.mark.parametrize("has_stamp", [True, False])
def test_a_plain_copy_is_left_as_it_is(course, has_stamp):
    with course.student() as cells:
        if not has_stamp:
            cells.metadata.clear()
    course.reword()
    before = files(course.folder)
    assert "it is not a copy for Colab" in course.command("--update", "--colab", "a-source")
    assert files(course.folder) == before


def test_with_its_stamp_lost_it_asks_for_the_source(colab):
    with colab.student() as cells:
        cells.metadata.clear()
        cells["a1"].source = ANSWER
    with colab.teacher() as cells:
        cells.append(cells["last"] | {"id": "new", "source": "1 + 1"})
    before = files(colab.folder)
    assert "needs --colab SOURCE" in colab.command("--update") and files(colab.folder) == before
    after = colab.update("--colab", "first-source")
    assert after["a1"].source == ANSWER and after.holding("install_course(") and after["new"]
