"""Writing R: fitting a model, refining it, and predicting from it and checking it."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

import glm
from glm.arrays import Floats
from study.exercises.drawing import Rng, drawn, pick, rounded
from study.exercises.fitting import LEVEL
from study.exercises.model import Numbers, Question
from study.exercises.r_cases import CASES, Case, case_numbers, draw_frame, draw_rows
from study.exercises.r_summaries import mean_at, mean_slips, significant_rows
from study.exercises.sifting import draw_order, in_order, sifted
from study.exercises.verdicts import is_clear_cut
from study.marking.parts import CallPart, ChoicePart, ExplainPart, FormulaPart, NumberPart
from study.typeset.charts import Axis, Dots, Panel, level

MEANS = {"log": "exp({})", "logit": "1/(1 + exp(-({})))", "inverse": "1/({})"}
PLOTTED, PLOTTED_PHI = 60, 0.02
MISREADINGS = {
    "sound": {"noise_for_pattern": "curved"},
    "curved": {"curve_blamed_on_variance": "funnel"},
    "funnel": {"funnel_blamed_on_link": "curved"},
}


def _estimates(model: glm.Fit) -> list[float] | None:
    """To four places, unless that would leave one of them with too few figures."""
    is_usable = np.abs(model.coefficients).min() > 0.001 and not model.warnings
    return model.coefficients.round(4).tolist() if is_usable else None


def propose_fit(rng: Rng) -> Numbers | None:
    name, interacts = pick(rng, list(CASES)), bool(rng.random() < 0.35)
    case = CASES[name]
    data = draw_frame(rng, case, ["factor", *["interaction"] * interacts])
    model = case.fit(f"{case.x} {'+*'[interacts]} {case.coded}", data)
    if not (estimates := _estimates(model)) or any(0.035 < p < 0.07 for p in model.p_values):
        return None
    return case_numbers(name) | {
        "interacts": interacts,
        "estimates": estimates,
        "p_values": model.p_values.round(4).tolist(),
        "code": pick(rng, [2, 3]),
    }


def _fitting_slips(case: Case, terms: str) -> dict[str, str]:
    call = case.call(terms)
    changes = {
        "no_family": (f" family = {case.family_in_r},", ""),
        "no_factor": (case.coded, case.factor),
        "plus_for_star": ("*", "+"),
        "main_effects_dropped": (" * ", ":"),
        "lower_case_gamma": ("Gamma", "gamma"),
        "gamma_default": ('(link = "log")', ""),
    }
    if case.offset:
        changes |= {
            "no_offset": (case.offset, ""),
            "offset_not_logged": (case.offset, f" + offset({case.size})"),
            "offset_estimated": (case.offset, f" + log({case.size})"),
        }
    elif case.size:
        changes["trials_for_failures"] = (f" - {case.y})", ")")
    return {slip: call.replace(old, new) for slip, (old, new) in changes.items() if old in call}


def pose_fit(numbers: Numbers) -> Question:
    case, beta, code = CASES[numbers["case"]], numbers["estimates"], numbers["code"]
    terms = f"{case.x} {'+*'[numbers['interacts']]} {case.coded}"
    intercept = beta[0] + beta[code]
    slope = beta[1] + (beta[code + 2] if numbers["interacts"] else 0)

    def line(a: float, b: float) -> str:
        return f"{a:.4f} {b:+.4f} x"

    mean, eta = MEANS[case.link].format, line(intercept, slope)
    slips = {
        "eta_reported": eta,
        "no_intercept": mean(line(beta[code], slope)),
        "dummy_omitted": mean(line(beta[0], slope)),
    }
    if case.link != "log":
        slips["odds_for_probability" if case.link == "logit" else "wrong_inverse"] = f"exp({eta})"
    if numbers["interacts"]:
        slips["common_slope"] = mean(line(intercept, beta[1]))
    parts = [
        CallPart(
            "call",
            3,
            case.call(terms),
            case.columns,
            slips=_fitting_slips(case, terms),
            also_right=case.calls_on_rates(terms),
        ),
        FormulaPart("equation", 2, mean(eta), {"x": "positive"}, slips=slips),
        significant_rows(numbers["p_values"]),
        ExplainPart("whole_factor", 2, ["against_base", "drop_factor"]),
    ]
    values = {"frame": case, "terms": terms, "intercept": intercept, "slope": slope}
    return Question(parts, numbers | values)


def _changed_terms(case: Case, change: str) -> str:
    return {
        "square": f"{case.main_effects} + I({case.x}^2)",
        "interaction": f"{case.x} * {case.coded}",
        "factor": case.x,
    }[change]


def propose_refinement(rng: Rng) -> Numbers | None:
    """`change` is the term that fit2 adds, or for "factor" the one that it drops."""
    name, change = pick(rng, list(CASES)), pick(rng, ["square", "interaction", "factor"])
    case, is_real = CASES[name], bool(rng.random() < 0.5)
    effects = ["factor"] * (change != "factor") + [change] * is_real
    data = draw_frame(rng, case, effects)
    fits = [case.fit(terms, data) for terms in (case.main_effects, _changed_terms(case, change))]
    smaller, larger = sorted(fits, key=lambda fit: fit.rank)
    p_value = glm.compare(smaller, larger).p_value
    gain = (smaller.aic - larger.aic) * (1 if p_value < LEVEL else -1)
    if not is_clear_cut(p_value) or gain < 0.3 or larger.warnings:
        return None
    aic = [round(fit.aic, 1) for fit in fits]
    return case_numbers(name) | {"change": change, "p_value": rounded(p_value, 2), "aic": aic}


def pose_refinement(numbers: Numbers) -> Question:
    case, change = CASES[numbers["case"]], numbers["change"]
    x, coded = case.x, case.coded
    step = {"square": f"+ I({x}^2)", "interaction": f"+ {x}:{coded}", "factor": f"- {coded}"}
    slips = {
        "square": {"no_identity": f". + {x}^2", "terms_lost": f"I({x}^2){case.offset}"},
        "interaction": {
            "no_factor": f". + {x}:{case.factor}",
            "main_effects_dropped": f"{x}:{coded}{case.offset}",
        },
        "factor": {"term_misnamed": f". - {case.factor}"}
        | ({"no_offset": x} if case.offset else {}),
    }[change]
    smaller, larger = ("fit2", "fit") if change == "factor" else ("fit", "fit2")
    test, other_test = ("F", "Chisq") if case.family == "Gamma" else ("Chisq", "F")
    first = {"fit": case.call(case.main_effects)}
    significant = numbers["p_value"] < LEVEL
    best, worst = (larger, smaller) if significant else (smaller, larger)
    parts = [
        CallPart(
            "refit",
            2,
            f"update(fit, . ~ . {step[change]})",
            case.columns,
            first,
            also_right=case.calls_on_rates(_changed_terms(case, change)),
            slips={slip: f"update(fit, . ~ {terms})" for slip, terms in slips.items()},
        ),
        CallPart(
            "compare",
            2,
            f'anova({smaller}, {larger}, test = "{test}")',
            case.columns,
            first | {"fit2": case.call(_changed_terms(case, change))},
            # Each of these tables has a row that tests the same term.
            also_right=[f'{table}({larger}, test = "{test}")' for table in ("anova", "drop1")],
            slips={
                "chi_square_for_f" if test == "F" else "f_for_chi_square": (
                    f'anova(fit, fit2, test = "{other_test}")'
                ),
                "no_test": "anova(fit, fit2)",
            },
        ),
        ChoicePart("by_test", 1, best, ["fit", "fit2"], slips={"decision_reversed": worst}),
        ChoicePart("by_aic", 1, best, ["fit", "fit2"], slips={"largest_aic": worst}),
        ExplainPart("recommend", 2, ["evidence", "meaning"]),
    ]
    values = {"frame": case, "step": step[change], "test": test, "significant": significant}
    return Question(parts, numbers | values | {"smaller": smaller, "larger": larger, "best": best})


def _patterned(rng: Rng, means: Floats, pattern: str) -> Floats:
    """Standardised errors that show the pattern plainly, and no other by chance."""
    block = ndtri((np.arange(6) + 0.5) / 6)
    noise = np.empty(PLOTTED)
    noise[means.argsort()] = np.ravel([rng.permutation(block) for _ in range(PLOTTED // 6)])
    noise += rng.normal(0, 0.3, PLOTTED)
    along = (means - means.min()) / np.ptp(means)
    if pattern == "curved":
        return np.asarray(0.55 * noise + pick(rng, [-4, 4]) * ((2 * along - 1) ** 2 - 1 / 3))
    return np.asarray(noise * (0.15 + 2.6 * along)) if pattern == "funnel" else noise


def _widens(residuals: Floats) -> bool:
    first, *_, last = np.split(residuals, 4)
    return bool(last.std() > 4 * first.std())


def propose_check(rng: Rng) -> Numbers | None:
    # Residuals of zeros and ones fall in two bands whatever the model.
    name = pick(rng, [name for name in CASES if name != "lapses"])
    case, pattern = CASES[name], pick(rng, list(MISREADINGS))
    columns, mu = draw_rows(rng, case, PLOTTED, [])
    mu = mu * np.append(1, rng.uniform(1.03, 1.12, 2))[columns[case.factor] - 1]
    size = columns.get(case.size or "", 1)
    phi = PLOTTED_PHI if case.family == "Gamma" else 1
    spread = np.sqrt(phi * glm.family(case.family).V(mu) / size)
    y = size * (mu + spread * _patterned(rng, mu * size if case.offset else mu, pattern))
    if y.min() <= 0:
        return None
    model = case.fit(case.main_effects, columns | {case.y: np.rint(y) if case.size else y})
    if not (estimates := _estimates(model)):
        return None
    kind = pick(rng, ["pearson", "pearson", "deviance"])
    residuals = model.pearson_residuals if kind == "pearson" else model.deviance_residuals
    if pattern == "funnel" and not _widens(residuals[model.fitted.argsort()]):
        return None
    new = {case.x: int(rng.integers(*case.span)) + 1, case.factor: pick(rng, [2, 3])}
    return case_numbers(name) | {
        "estimates": estimates,
        "new": new | ({case.size: 10 * int(rng.integers(2, 30))} if case.offset else {}),
        "kind": kind,
        "order": draw_order(rng),
        "pattern": pattern,
        "fitted": [*map(rounded, model.fitted)],
        "residuals": residuals.round(3).tolist(),
    }


def pose_check(numbers: Numbers) -> Question:
    case, beta, new = CASES[numbers["case"]], numbers["estimates"], numbers["new"]
    eta = beta[0] + beta[1] * new[case.x] + beta[new[case.factor]]
    exposure = new.get(case.size, 1)
    mean = exposure * mean_at(case.link, eta)
    risk = [f"{name} = {new[name]}" for name in (case.x, case.factor, case.size) if name in new]

    def predict(cells: list[str], more: str = ', type = "response"') -> str:
        return f"predict(fit, data.frame({', '.join(cells)}){more})"

    def call(part_id: str, marks: int, answer: str, **slips: str) -> CallPart:
        fits = {"fit": case.call(case.main_effects)}
        return CallPart(part_id, marks, answer, case.columns, fits, slips=slips)

    predicting, working = {"no_type": predict(risk, "")}, mean_slips(case.link, eta)
    if case.offset:
        predicting["no_new_exposure"], working["no_offset"] = predict(risk[:2]), mean / exposure
    residuals, others = "residuals(fit)", 'residuals(fit, type = "pearson")'
    if numbers["kind"] == "pearson":
        residuals, others = others, residuals
    working_plot = "plot(fitted(fit), fit$residuals)"
    plot = call(
        "plot",
        2,
        f"plot(fitted(fit), {residuals})",
        other_residuals=f"plot(fitted(fit), {others})",
        axes_swapped=f"plot({residuals}, fitted(fit))",
        no_type=f"plot(predict(fit), {residuals})",
    )
    # In a gamma model with a log link, the working residuals are Pearson's.
    if (case.family, case.link, numbers["kind"]) == ("Gamma", "log", "pearson"):
        plot = replace(plot, also_right=[working_plot])
    else:
        plot = replace(plot, slips={**plot.slips, "working_residuals": working_plot})
    parts = [
        call("predict", 2, predict(risk), **predicting),
        sifted(NumberPart("mean", 2, mean, slips=working)),
        plot,
        call(
            "qq",
            1,
            "qqnorm(residuals(fit))",
            other_residuals='qqnorm(residuals(fit, type = "pearson"))',
            working_residuals="qqnorm(fit$residuals)",
        ),
        ChoicePart(
            "diagnosis",
            1,
            numbers["pattern"],
            in_order(numbers, list(MISREADINGS)),
            slips=MISREADINGS[numbers["pattern"]],
        ),
        ExplainPart("qq_reading", 2, ["straight_line", "less_skewed"]),
    ]
    values = {"frame": case, "eta": eta, "mean": mean, "risk": risk, "residual_call": residuals}
    return Question(parts, numbers | values, plots=[_residual_plot(numbers)])


def _residual_plot(numbers: Numbers) -> Panel:
    fitted, reach = numbers["fitted"], 1.3 * np.abs(numbers["residuals"]).max()
    margin = 0.05 * np.ptp(fitted)
    x = Axis("fitted", min(fitted) - margin, max(fitted) + margin)
    marks = [level(x, 0, "second"), Dots(fitted, numbers["residuals"], "first small")]
    return Panel(x, Axis("residual", -reach, reach), marks)


GENERATORS = {
    "fit-in-r": drawn(propose_fit, pose_fit),
    "refine-in-r": drawn(propose_refinement, pose_refinement),
    "predict-and-check": drawn(propose_check, pose_check),
}
