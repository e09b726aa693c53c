"""The report of a run. Every score comes from the Model itself."""

from typing import Any

from threadpoolctl import threadpool_limits

from evoscope.arrays import Integers
from evoscope.evaluation import baselines
from evoscope.evaluation.scores import score
from evoscope.evaluation.verdict import verdict
from evoscope.pipeline.fit import Fit
from evoscope.planning import Plan, Rows
from evoscope.planning.leaks import repeated_note, repeated_rows


def make_report(plan: Plan, fit: Fit) -> dict[str, Any]:
    repeated = repeated_rows(plan.train, plan.test)
    report: dict[str, Any] = {
        "verdict": "No rows were held back, so there is no telling how the network does on new ones.",
        "notes": plan.notes + repeated_note(repeated, plan.test),
        "settings": plan.settings.model_dump(mode="json"),
        "iterations": fit.iterations,
        "evaluations": fit.evaluations,
        "seconds": round(fit.seconds, 3),
        "stopped_by": fit.stopped_by,
        "classes": plan.classes,
        "features": fit.model.feature_names,
        "network": {
            "sizes": list(plan.shape.sizes),
            "activation": plan.shape.activation,
            "weights": plan.shape.genes,
        },
        "repeated_rows": repeated,
        "baselines": None,
    }
    compared_on = "test" if len(plan.test) else "validation"
    with threadpool_limits(1):  # BLAS threads spin, and would stall other runs on this machine
        for part, rows in {
            "train": plan.train,
            "validation": plan.validation,
            "test": plan.test,
        }.items():
            chosen, probabilities = fit.model.apply(rows.values, rows.index)
            classes = plan.classes + (plan.unknown_classes if part == "test" else [])
            report[part] = score(rows.labels, chosen, probabilities, classes).model_dump(
                mode="json"
            )
            if part == compared_on and len(rows):
                _compare(report, plan, part, rows, chosen)
    return report


def _compare(report: dict[str, Any], plan: Plan, part: str, rows: Rows, chosen: Integers) -> None:
    inputs, classes = plan.shape.sizes[0], len(plan.classes)
    fitted = plan.train.sample(max(2_000, baselines.MOST_WORK // (inputs * max(classes, 10))))
    if len(fitted) < len(plan.train):
        report["notes"].append(
            f"Logistic regression was fitted on a sample of {len(fitted):,} training rows."
        )
    rivals = {
        "majority": baselines.majority(plan.train.labels, classes, len(rows)),
        "logistic_regression": baselines.logistic_regression(
            fitted.inputs(), fitted.labels, classes, rows.inputs()
        ),
    }
    report["baselines"], right = {"rows": part}, []
    for name, probabilities in rivals.items():
        answers = probabilities.argmax(axis=1)
        scores = score(rows.labels, answers, probabilities, plan.classes + plan.unknown_classes)
        report["baselines"][name] = scores.model_dump(
            mode="json", exclude={"per_class", "confusion"}
        )
        right.append(answers == rows.labels)
    commonest = plan.classes[rivals["majority"][0].argmax()]
    report["verdict"], ahead = verdict(part, chosen == rows.labels, right[0], right[1], commonest)
    if not ahead:
        report["notes"].append(report["verdict"])
