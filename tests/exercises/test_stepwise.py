from tests.exercises.posing import solved


def terms(model):
    return frozenset(model.replace("A*B", "A+B+AB").split("+")) - {"1"}


def test_each_search_takes_the_best_single_step_until_none_helps():
    agreements = set()
    for each in solved("stepwise-selection", 100):
        models = {terms(model): model for model in each.numbers["models"]}
        aic = dict(zip(models, each.numbers["aics"], strict=True))
        for name, start, change in (
            ("forward", frozenset(), 1),
            ("backward", max(aic, key=len), -1),
        ):
            path = [start]
            while better := [
                other
                for other in aic
                if len(other ^ path[-1]) == 1
                and len(other) - len(path[-1]) == change
                and aic[other] < aic[path[-1]]
            ]:
                path.append(min(better, key=aic.get))
            first = "".join(path[0] ^ path[1]).lower() if path[1:] else "stop"
            assert each.answers[f"{name}_step"] == first
            assert each.answers[name] == f"y ~ {models[path[-1]]}"
        agreements.add(each.answers["forward"] == each.answers["backward"])
    assert agreements == {True, False}


def test_backward_selection_reads_the_refitted_p_values():
    sizes = set()
    for each in solved("backward-by-p-values"):
        names, kept = each.question.values["names"], {2, 3, 4}
        refits = {
            frozenset(i for i in kept if column[i] is not None): column
            for column in each.numbers["p_values"]
        }
        while True:
            p_values = refits[frozenset(kept)]
            worst = max(kept, key=p_values.__getitem__)
            assert not 0.03 < p_values[worst] < 0.12
            if p_values[worst] < 0.05:
                break
            kept.remove(worst)
        typed = " + ".join(names[i] for i in (0, 1, *kept))
        assert each.verdicts(model=typed) == ["right"]
        sizes.add(len(kept))
    assert sizes == {1, 2}


def test_a_search_that_is_never_begun_earns_nothing():
    example = next(solved("stepwise-selection"))
    assert example.verdicts(forward_step="stop", forward="1") == ["wrong", "wrong"]
    assert example.verdicts(backward_step="c", backward="B") == ["wrong", "follows"]
