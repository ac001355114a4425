"""Where the disagreement lies: each label against the rest, and the labels that are taken for each other."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from modeling.agreement.coefficients import Agreement, reciprocal
from modeling.agreement.estimate import Counts, Estimate, Reason, Sample
from modeling.agreement.ratings import Floats


@dataclass(frozen=True)
class Category:
    label: int
    answers: int
    items: int  # that were given the label at least once
    prevalence: float
    kappa: Estimate
    agreement: Estimate  # how often a second annotator gives this label when one did


@dataclass(frozen=True)
class Confusion:
    first: int
    second: int
    items: int  # that were given both labels


def categories(agreement: Agreement) -> list[Category]:
    """Every label that was used, commonest first, with Fleiss' (1971) kappa for it against all the others."""
    table = agreement.table
    answers, items = table.sum(axis=0), (table > 0).sum(axis=0)
    kappas, specific = _kappas(agreement), _specific_agreement(agreement)
    return [
        Category(k, int(answers[k]), int(items[k]), float(agreement.prevalence[k]), kappas[k], specific[k])
        for k in np.argsort(-answers, kind="stable")[: np.count_nonzero(answers)].tolist()
    ]


def confusions(agreement: Agreement, limit: int) -> list[Confusion]:
    """The pairs of labels that meet on the most items."""
    given = agreement.table.sign()
    met = sparse.triu(given.T @ given, k=1, format="coo")
    order = np.lexsort((met.col, met.row, -met.data))[:limit]
    return [Confusion(int(met.row[i]), int(met.col[i]), int(met.data[i])) for i in order]


def _kappas(agreement: Agreement) -> list[Estimate]:
    """All labels at once: the same figures as `Agreement.fleiss_kappa` gives on each two-label table."""
    table, counts, sample, prevalence = agreement.table, agreement.counts, agreement.sample, agreement.prevalence
    if reason := counts.shortage or (Reason.ONE_LABEL if np.count_nonzero(prevalence) < 2 else None):
        return [Estimate(counts, reason=reason)] * table.shape[1]
    given, item = table.data, _items_of_cells(table)
    split = 2 * given * (agreement.raters[item] - given) * agreement.per_pair[item] / counts.items
    observed, expected = np.bincount(table.indices, split, table.shape[1]), 2 * prevalence * (1 - prevalence)
    shortfall = observed * reciprocal(expected)
    slope = shortfall * 2 * (1 - 2 * prevalence) / agreement.rated.sum()

    # An item's influence on a label is a sparse part plus a multiple of two vectors, so its square is never dense.
    own = _by_unit(_refill(table, split - slope[table.indices] * given * agreement.per_rater[item]), sample)
    vectors = _by_unit(np.column_stack([agreement.paired, agreement.rated]), sample)
    factors = np.column_stack([-observed / counts.items, slope * prevalence])
    squares = own.power(2).sum(axis=0) + ((2 * own.T @ vectors + factors @ (vectors.T @ vectors)) * factors).sum(axis=1)

    estimates = []
    for value, square, unlike in zip((1 - shortfall).tolist(), squares.tolist(), expected.tolist(), strict=True):
        if not unlike:
            estimates.append(Estimate(counts, reason=Reason.NO_ANSWERS))
            continue
        se = sample.error_from(square) / unlike
        estimates.append(Estimate(counts, value, *sample.interval(value, se, 1 - unlike), se))
    return estimates


def _specific_agreement(agreement: Agreement) -> list[Estimate]:
    table = agreement.table
    item = _items_of_cells(table)
    given = table.data * agreement.paired[item]
    matched = given * (given - 1) * (agreement.raters * agreement.per_pair)[item]
    totals = np.bincount(table.indices, given, table.shape[1])
    values = np.bincount(table.indices, matched, table.shape[1]) * reciprocal(totals)
    residuals = _by_unit(_refill(table, matched - values[table.indices] * given), agreement.sample)
    squares = residuals.power(2).sum(axis=0) * reciprocal(totals) ** 2
    units = (_by_unit(_refill(table, given), agreement.sample) > 0).sum(axis=0)
    items = np.bincount(table.indices[given > 0], minlength=table.shape[1])
    lone = np.bincount(table.indices[given == 0], minlength=table.shape[1])

    estimates = []
    for k, value in enumerate(values.tolist()):
        counts, sample = Counts(int(items[k]), int(totals[k]), int(lone[k])), Sample(None, int(units[k]))
        se = sample.error_from(float(squares[k]))
        defined = Estimate(counts, value, *sample.interval(value, se, floor=0), se)
        estimates.append(defined if counts.items else Estimate(counts, reason=counts.shortage))
    return estimates


def _items_of_cells(table: sparse.csr_array) -> np.ndarray:
    return np.repeat(np.arange(table.shape[0]), np.diff(table.indptr))


def _refill(table: sparse.csr_array, values: Floats) -> sparse.csr_array:
    return sparse.csr_array((values, table.indices, table.indptr), shape=table.shape)


def _by_unit(rows: sparse.csr_array, sample: Sample) -> sparse.csr_array:
    """Adds up the rows of each cluster."""
    if sample.cluster is None:
        return rows
    items = len(sample.cluster)
    return sparse.csr_array((np.ones(items), (sample.cluster, np.arange(items)))) @ rows
