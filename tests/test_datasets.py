import gzip
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.datasets import _SHA256, hold_out, load_fashion_mnist, split
from softmax_course.shipped import DATA

VICTIM = "train-images-idx3-ubyte.gz"  # the first to be read
WHOLE = (DATA / VICTIM).read_bytes()


def test_all_the_images_load_and_a_second_load_is_clean():
    train, test = load_fashion_mnist()
    for part, n in [(train, 60_000), (test, 10_000)]:
        assert (part.images.shape, part.images.dtype, part.labels.dtype) == (
            (n, 28, 28),
            np.uint8,
            np.int64,
        )
        assert list(np.bincount(part.labels)) == [n // 10] * 10
    train.images[0] = 0
    np.random.default_rng(0).shuffle(train.labels)
    again = load_fashion_mnist()[0]
    assert again.images[0].sum() == 76247 and list(again.labels[:5]) == [9, 0, 0, 3, 0]

    fitting, validation = hold_out(again)
    assert len(fitting.labels) == 50_000 and (validation.images == again.images[50_000:]).all()
    with pytest.raises(ValueError, match="size"):
        hold_out(again, 0)


def test_hold_out_takes_a_share_and_warns_of_sorted_rows():
    fitting, validation = hold_out((np.arange(10), np.arange(10) % 2), 0.2)
    assert list(fitting.images) == list(range(8)) and list(validation.images) == [8, 9]
    with pytest.warns(UserWarning, match="Class 0 is missing from one"):
        hold_out((np.arange(10), np.arange(10) // 5), 2)


@given(st.lists(st.integers(3, 60), min_size=1, max_size=5), st.integers(0, 99))
def test_split_shares_out_every_class_in_proportion(sizes, seed):
    labels = np.repeat(range(len(sizes)), sizes)
    parts = split(labels, seed=seed)
    assert sorted(np.concatenate(parts)) == list(range(len(labels)))
    for rows, share in zip(parts, (0.6, 0.2, 0.2), strict=True):
        counts = np.bincount(labels[rows], minlength=len(sizes))
        assert counts.min() > 0 and counts == pytest.approx(share * np.array(sizes), abs=1)
    assert all(map(np.array_equal, parts, split(labels, seed=seed)))


def test_split_shuffles_and_tells_of_a_class_too_small_to_share():
    labels = np.repeat([0, 1, 2], [50, 50, 2])
    with pytest.warns(UserWarning, match="Class 2 has under three"):
        one, other = (split(labels, seed=seed)[0] for seed in (0, 1))
    with pytest.warns(UserWarning, match="Class 'yew' has under three"):
        assert np.array_equal(split(labels, names=np.array(["ash", "oak", "yew"]))[0], one)
    with pytest.raises(ValueError, match="3 different labels"):
        split(labels, names=["ash", "oak"])
    assert set(one) != set(other) and {100, 101} <= set(one) and len(set(labels[one[:10]])) > 1
    with pytest.raises(ValueError, match="too few to split"):
        split([0, 0, 1, 1])


def test_split_keeps_a_group_in_one_part():
    groups = np.random.default_rng(0).permutation(np.arange(90) // 3) * 7
    parts = split(groups % 2, groups=groups)
    assert sorted(np.concatenate(parts)) == list(range(90))
    assert [len(set(groups[rows])) for rows in parts] == [18, 6, 6]
    assert [np.mean(groups[rows] % 2) for rows in parts] == [0.5] * 3
    with pytest.warns(UserWarning, match="too few groups"):
        assert all(map(len, split([0, 0, 0, 1, 1, 1], groups=[0, 0, 1, 2, 2, 3])))
    with pytest.raises(ValueError, match="at least three"):
        split(groups % 2, groups=groups % 2)


def test_the_published_checksums_are_the_loaders():
    page = (DATA / "README.md").read_text(encoding="utf-8")
    assert all(digest in page for digest in _SHA256.values())


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=f"{VICTIM}.*restore"):
        load_fashion_mnist(tmp_path)


DAMAGE = {
    "empty": (lambda: b"", "empty"),
    "cut short": (lambda: WHOLE[:100_000], "cut short"),
    "scrambled": (lambda: WHOLE[:50] + bytes(5000) + WHOLE[5050:], "gzip|checksum"),
    "web page": (lambda: b"<!DOCTYPE html><title>404</title>", "web page"),
    "LFS pointer": (lambda: b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    "other images": (lambda: gzip.compress(bytes(1000)), "checksum"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_file_is_named(tmp_path, kind):
    content, cause = DAMAGE[kind]
    (tmp_path / VICTIM).write_bytes(content())
    with pytest.raises(ValueError, match=f"{VICTIM}.*({cause}).*restore"):
        load_fashion_mnist(tmp_path)


@pytest.mark.full
def test_a_chinese_folder_an_ascii_locale_and_another_working_folder(tmp_path):
    course = tmp_path / "课程 资料"
    for name in ("helpers", "softmax_course", "data"):
        shutil.copytree(DATA.parent / name, course / name)
    labels = course / "data" / "t10k-labels-idx1-ubyte.gz"  # compressed by someone else, too
    labels.write_bytes(gzip.compress(gzip.decompress(labels.read_bytes()), 1))
    script = (
        "import helpers.datasets as d, helpers.language as l; l.set_language('zh');"
        "print(len(d.load_fashion_mnist()[1].labels), ascii(d.class_names()[1]),"
        "d.DATA.parent.name.isascii())"
    )
    env = os.environ | {
        "PYTHONPATH": str(course),
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
    }
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=env)
    assert output.decode().split() == ["10000", ascii("裤子"), "False"]
