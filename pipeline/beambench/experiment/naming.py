"""Gives names to the two speakers that the tracker found, by the least word errors."""

from beambench.experiment.plan import Row
from beambench.experiment.recognition import Passes
from beambench.experiment.steps import Evaluator, stored
from beambench.scoring.counts import count_errors

REMARK = "The tracker's speakers have no names: outputs are matched to references by least errors."


def matched(row: Row, passes: Passes) -> Passes:
    """`passes`, with the hypotheses of a recording swapped where that gives fewer errors."""
    chain, named = row.chain, [dict(heard) for heard in passes]
    for name, utterance in chain.utterances.items():
        company = chain.company(utterance)
        if company[0].id != name or not row.is_unnamed(utterance):
            continue
        pairs = list(zip(company, company[::-1], strict=True))
        for heard in named:
            texts = [heard.get(u.id, "") for u in company]
            counts = stored(
                count_errors,
                references=[u.text or "" for u in company] * 2,
                hypotheses=texts + texts[::-1],
                normaliser=chain.settings.scoring.normalize,
            )
            straight, crossed = Evaluator()(counts)[:, 1:].reshape(2, -1).sum(axis=1)
            if crossed < straight:
                swapped = {u.id: heard.pop(v.id) for u, v in pairs if v.id in heard}
                heard |= swapped
    return named
