"""The playground page, run without a browser."""

import json
import pickle
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

import playground as pg
from playground.experiment import cache
from playground.ui.state.app_state import PinModel, RequestTabs, SelectLanguage
from playground.ui.state.settings import Settings
from tests.shared_files import shared_file
from tests.ui.helpers import (
    change_query,
    dispatch_event,
    encode_csv,
    enter_value,
    get_component_data,
    get_controls,
    get_current_snapshot,
    get_plain_text,
    get_query,
    get_readout,
    get_settings,
    get_viewer_spec,
    open_page,
    run_app,
    upload_file,
)

SET_B = b"0,0,0\n1,0,0\n0,1,1\n1,1,0\n2,1,1\n1,2,0\n2,2,1\n3,1,1\n"
TEXTBOOK = {"degree": 1, "standardize": "false", "validation": 0}
RELEASED_LINKS = json.loads((Path(__file__).parents[1] / "export/released/links.json").read_text())


def get_selectbox(app, label):
    return next(selectbox for selectbox in app.selectbox if selectbox.label == label)


@pytest.mark.parametrize(("lam", "cost"), [(0, "0.2193"), (1, "0.5290"), (100, "0.6865")])
def test_microchip_costs(lam, cost):
    app = open_page(**TEXTBOOK | {"degree": 6, "lam": lam})
    upload_file(app, shared_file("ex2data2.txt").read_bytes())
    assert get_readout(app, "cost J") == cost
    assert "converged" in get_current_snapshot(app)["status_text"]


@pytest.mark.parametrize("link", RELEASED_LINKS, ids=lambda link: link["name"])
def test_released_link_shows_the_same_numbers(link):
    query = dict(parse_qsl(link["query"]))
    app = open_page(**query)
    readouts = [get_readout(app, name) for name in ("training loss", "validation loss", "cost J")]
    assert readouts == [link["training_loss"], link["validation_loss"], link["cost"]]
    assert get_query(app) == query
    assert get_query(enter_value(app, "lam", 7)).get("points") == query.get("points")


def test_run_follows_a_changed_query_string():
    app = open_page(data="xor")
    assert get_readout(app, "cost J") == "0.3345"
    for degree in (2, 6, 2):
        assert get_settings(change_query(app, degree=degree)) == Settings("xor", degree=degree)


def test_control_changes_the_url():
    app = enter_value(open_page(rows=50), "noise", "０。５")
    expected = {"data": "moons", "seed": "0", "degree": "6", "lam": "1", "optimizer": "newton"}
    assert get_query(app) == expected | {"rows": "50", "noise": "0.5"}


def test_invalid_value_shows_a_notice_until_dismissed():
    app = open_page(degree=13)
    assert "degree = “13”" in get_plain_text(app.warning)
    run_app(next(button for button in app.button if button.label == "Dismiss").click())
    assert not app.warning


def test_l1_disables_the_smooth_optimizers_with_the_reason():
    app = open_page(penalty="l1", optimizer="bfgs")
    assert "smooth cost" in get_plain_text(app.warning)
    assert "Newton converged" in get_current_snapshot(app)["status_text"]
    options = get_controls(app)["optimizer"]["options"]
    disabled = {each["value"] for each in options if "smooth cost" in each["disabled_reason"]}
    assert disabled == {"cg", "bfgs"}


def test_control_is_marked_when_it_is_not_at_its_default():
    controls = get_controls(open_page(penalty="l1", optimizer="gd", learning_rate="1e-4"))
    changed = {name for name, spec in controls.items() if spec.get("is_default") is False}
    assert changed == {"penalty", "optimizer", "learning_rate"}
    assert controls["learning_rate"]["text"] == "0.0001"


def test_view_is_built_only_on_request():
    app = open_page()
    assert not app.markdown
    assert dispatch_event(app, RequestTabs()).markdown
    assert open_page(view="three-fits").markdown
    assert "no view “nothing”" in get_plain_text(open_page(view="nothing").warning)


def test_hide_removes_the_named_parts_and_keeps_the_fit():
    default, app = open_page(seed=3), open_page(seed=3, hide="seed,optimizer,max_iter,tabs")
    removed = set(get_controls(default)) - set(get_controls(app))
    assert removed == {"seed", "optimizer", "stopping", "max_iter", "view"}
    assert get_readout(app, "cost J") == get_readout(default, "cost J")
    bare = open_page(hide="controls,tabs,readouts")
    assert set(get_controls(bare)) == {"lang"}
    assert not get_current_snapshot(bare)["readouts"]


def test_presentation_shows_only_the_viewer():
    assert set(get_controls(open_page(present="true"))) == {"lang", "presentation"}


def test_pinned_model_names_the_differences():
    app = dispatch_event(open_page(lam=0.1), PinModel())
    pinned_readouts = get_current_snapshot(app)["readouts"]
    enter_value(enter_value(app, "penalty", "l1"), "terms", "x1,x2^2")
    pin = get_viewer_spec(open_page(**get_query(app)))["pin"]
    assert "Penalty: L2 (now L1) · Terms: all (now x₁, x₂²)" in pin["label"]
    assert json.loads(pin["snapshot"])["snapshots"][0]["readouts"] == pinned_readouts


def test_pinned_scores_do_not_follow_a_new_upload():
    app = dispatch_event(upload_file(open_page(), SET_B), PinModel())
    pinned_readouts, data = get_current_snapshot(app)["readouts"], pg.generate("xor")
    pin = get_viewer_spec(upload_file(app, encode_csv(data.X, data.y)))["pin"]
    assert json.loads(pin["snapshot"])["snapshots"][0]["readouts"] == pinned_readouts
    assert "earlier points" in pin["label"]


def test_pin_says_when_it_is_not_an_optimum():
    def get_label(pin):
        return get_viewer_spec(open_page(pin=pin))["pin"]["label"]

    assert "not a proven optimum" in get_label("optimizer:gd;max_iter:3")
    assert "optimum" not in get_label("degree:2")
    assert "its data is not here" in get_label("data:upload")


def test_presentation_shows_a_threshold_that_is_not_the_default():
    for threshold, is_shown in [(0.5, False), (0.9, True)]:
        sliders = get_viewer_spec(open_page(present="true", threshold=threshold))["sliders"]
        assert any(slider["id"] == "threshold" for slider in sliders) == is_shown


def test_empty_plot_invites_drawing_only_if_it_has_tools():
    assert "draw" in get_current_snapshot(open_page(data="draw"))["overlay_text"]
    assert "draw" not in get_current_snapshot(open_page(data="draw", hide="tools"))["overlay_text"]


def test_views_do_not_offer_to_change_a_hidden_setting():
    for view, key in [("coefficients", "textbook-fit"), ("cross-validation", "use-least")]:
        assert key in [button.key for button in open_page(view=view).button]
        assert key not in [button.key for button in open_page(view=view, hide="lam").button]
    assert "Click a cell" not in get_plain_text(
        open_page(view="degree-map", hide="degree").markdown
    )


def test_plain_fit_removes_class_weights():
    app = open_page(view="coefficients", degree=1, lam=0, validation=0, class_weight="balanced")
    assert "std. error" in run_app(app.button("textbook-fit").click()).table[0].value


def test_test_score_is_hidden_until_revealed():
    app = open_page(test=20)
    assert "test loss" not in str(get_current_snapshot(app)["readouts"])
    assert float(get_readout(enter_value(app, "reveal", "true"), "test loss")) > 0


def test_switching_language_keeps_the_data_and_settings():
    app = upload_file(open_page(lam=0, **TEXTBOOK), SET_B)
    settings = get_settings(app)
    dispatch_event(app, SelectLanguage("zh"))
    assert (get_query(app)["lang"], get_controls(app)["lang"]["text"]) == ("zh", "zh")
    assert get_settings(app) == settings
    assert get_current_snapshot(app)["readouts"][-1][1] == "0.5281"


def test_page_without_a_boundary_says_why():
    app = upload_file(open_page(penalty="l1", lam=3, **TEXTBOOK), SET_B)
    assert "every weight is exactly 0" in get_current_snapshot(app)["overlay_text"]


def test_divergence_has_advice_and_the_optimum_is_drawn():
    app = upload_file(open_page(lam=10, optimizer="gd", learning_rate=3, **TEXTBOOK), SET_B)
    snapshot = get_current_snapshot(app)
    assert "diverged" in snapshot["status_text"]
    assert "lower" in snapshot["status_text"].lower()
    assert [line["dashed"] for line in snapshot["frame"]["lines"]] == [True, False]


def test_upload_survives_other_controls_and_an_invalid_file():
    app = enter_value(upload_file(open_page(lam=0, **TEXTBOOK), SET_B), "threshold", 0.4)
    upload_file(app, b"\x89PNG\r\n\x1a\n" + bytes(100))
    assert "image" in get_plain_text(app.error).lower()
    assert get_readout(app, "cost J") == "0.5281"


def test_unusable_label_can_be_corrected():
    data = pg.generate("moons", rows=60)
    app = upload_file(open_page(), encode_csv(data.X, data.y))
    cost = get_readout(app, "cost J")
    run_app(get_selectbox(app, "Label").set_value(0))
    assert "60 different values" in get_plain_text(app.error)
    assert get_readout(app, "cost J") == cost
    run_app(get_selectbox(app, "Label").set_value(2))
    assert "different values" not in get_plain_text(app.error)


def test_long_column_names_that_shorten_alike_stay_distinct():
    data = pg.generate("moons", rows=60)
    header = ",".join(f"{'x' * 30} {middle} {'y' * 30}" for middle in "ab") + ",kind"
    app = upload_file(open_page(), encode_csv(data.X, data.y, header))
    options = get_selectbox(app, "Label").options
    assert len(set(options)) == 3
    assert max(map(len, options)) <= 40
    assert options[-1] == "kind"


def test_kept_classes_and_the_positive_class():
    app = upload_file(open_page(lam=0, **TEXTBOOK), shared_file("challenger_data.csv").read_bytes())
    assert "Only one row in “Challenger Accident”" in get_plain_text(app.caption)
    assert "1 row of the file was skipped" in get_plain_text(app.caption)
    app.session_state["upload-current-more"] = True
    run_app(app).multiselect[0].unselect(2)
    app.session_state["upload-current-more"] = True
    run_app(app)
    assert get_readout(app, "cost J") == "0.4416"
    for name, text in [("positive", 0), ("data", "xor"), ("data", "upload")]:
        enter_value(app, name, text)
    figure = json.loads(get_viewer_spec(app)["figure"])
    assert figure["layout"]["yaxis"]["title"]["text"] == "P(0)"


def test_two_large_files_that_differ_in_one_row_give_two_results():
    data = pg.generate("line", rows=60_000, noise=0)
    changed = data.X.copy()
    changed[31_234] = np.where(data.y[31_234] == "1", -100, 100)
    app = open_page(**TEXTBOOK)
    files = (encode_csv(X, data.y) for X in (data.X, changed))
    assert len({get_readout(upload_file(app, file), "cost J") for file in files}) == 2


def test_class_of_one_row_trains_and_the_page_says_so():
    data = pg.generate("moons", rows=60)
    app = upload_file(open_page(view="cross-validation"), encode_csv(data.X, ["lone", *data.y[1:]]))
    assert "“lone”: it is used for training" in get_plain_text(app.caption)
    assert "converged" in get_current_snapshot(app)["status_text"]
    assert app.markdown and not app.info


def test_visitor_does_not_see_the_upload_of_another():
    upload_file(open_page(), SET_B.replace(b",1\n", b",secret\n"))
    other = open_page(data="upload")
    assert "secret" not in json.dumps(get_component_data(other))
    assert "no data" in get_current_snapshot(other)["overlay_text"]


def test_softmax_past_the_limit_is_refused_with_the_limit():
    app = open_page(data="blobs", classes=10, rows=100_000, degree=12, multiclass="softmax")
    assert "is limited to" in get_current_snapshot(app)["overlay_text"]


def test_cache_is_bounded_by_size(monkeypatch):
    monkeypatch.setattr(cache.SHARED_CACHE, "_entries", cache.Cache(600_000)._entries)
    app = open_page()
    for seed in range(1, 25):
        enter_value(app, "seed", seed)
    assert 300_000 < len(pickle.dumps(list(cache.SHARED_CACHE._entries.values()))) < 630_000


def test_one_lambda_is_fitted_past_the_sweep_limit(monkeypatch):
    monkeypatch.setattr("playground.experiment.workload.MAX_SWEEP_SIZE", 100 * 28**2)
    app = open_page(seed=123)
    assert "limited to 100 training rows" in get_plain_text(app.caption)
    assert "converged" in get_current_snapshot(app)["status_text"]
    for view in ["cross-validation", "variance", "truth", "learning-curve"]:
        assert "limited to 100" in get_plain_text(change_query(app, view=view).info)
