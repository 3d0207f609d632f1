import numpy as np
import pytest

from mlbasics.plots import plot_confusion, plot_importances


def names(labels):
    return [label.get_text() for label in labels]


def test_the_largest_importances_stand_on_top(ax):
    plot_importances([0.1, -0.7, 0.0, 0.2], "abcd", top=3, ax=ax)
    assert [bar.get_width() for bar in ax.patches] == [-0.7, 0.2, 0.1]
    assert names(ax.get_yticklabels()) == ["b", "d", "a"]
    assert ax.yaxis_inverted()
    assert "top 3 of 4" in ax.get_xlabel()


def test_confusion_has_true_classes_as_rows(ax):
    plot_confusion(list("aaaab"), list("aaabc"), ax=ax)
    shares = [[0.75, 0.25, 0], [0, 0, 1], [0, 0, 0]]
    assert ax.images[0].get_array().tolist() == shares
    cells = {text.get_position(): text.get_text() for text in ax.texts}
    assert cells == {(0, 0): "3", (1, 0): "1", (2, 1): "1"}
    assert [text.get_color() == "white" for text in ax.texts] == [True, False, True]
    assert names(ax.get_xticklabels()) == names(ax.get_yticklabels()) == list("abc")


def test_the_names_of_many_classes_do_not_overlap(ax):
    y = [f"class {number}" for number in range(300)]
    plot_confusion(y, y, ax=ax).figure.draw_without_rendering()
    for labels in (ax.get_xticklabels(), ax.get_yticklabels()):
        boxes = [label.get_window_extent() for label in labels]
        assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(boxes)
    assert not ax.texts


@pytest.mark.parametrize(
    ("plot", "arguments", "message"),
    [
        (plot_importances, ([[1, 2]],), "one number per feature"),
        (plot_importances, ([1, np.nan],), "NaN"),
        (plot_importances, ([1, 2], ["a"]), "2 names"),
        (plot_confusion, ([0, 1], [0]), "2 and 1"),
        (plot_confusion, ([], []), "0 and 0"),
        (plot_confusion, ([0, 1], ["0", "1"]), "text and the other numbers"),
        (plot_confusion, (np.arange(2000),) * 2, "2000 classes"),
    ],
)
def test_bad_input_is_named(ax, plot, arguments, message):
    with pytest.raises(ValueError, match=message):
        plot(*arguments, ax=ax)
