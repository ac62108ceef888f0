"""`askonce evaluate`"""

import json
from dataclasses import replace
from pathlib import Path
from typing import TextIO

import click

from askonce.cli.options import FILE, Service, encoding_option, label_options, with_service


@click.command()
@click.argument("pairs", type=FILE)
@click.option("--against", multiple=True, metavar="MODEL", help="Another model, side by side.")
@label_options
@encoding_option
@click.option(
    "--report",
    type=click.File("w", encoding="utf-8", lazy=True, atomic=True),
    help="Write an HTML page with plots and the worst errors.",
)
@click.option("--json", "as_json", is_flag=True, help="Print each row as a line of JSON.")
@with_service
def evaluate(
    service: Service,
    pairs: Path,
    against: tuple[str, ...],
    label_column: str | None,
    redundant_from: float | None,
    encoding: str | None,
    report: TextIO | None,
    as_json: bool,
) -> None:
    """Measure models on PAIRS, a table with text_1, text_2 and a label.

    Figures are given by domain and language pair, beside a bag-of-words baseline at its own best
    cut-off. Nothing is fitted or stored.
    """
    from askonce.cli.calls import compare_all
    from askonce.cli.display import show_table
    from askonce.evaluation.analysis import Run, Truth, analyse, bag_of_words
    from askonce.evaluation.report import cells, page
    from askonce.files.pairs import PairFile

    file = PairFile.read(pairs, encoding)
    questions = file.pairs()
    truth = Truth.of(file, file.labels(label_column, redundant_from))
    runs = []
    for each in (service, *(Service(None, replace(service.settings, model=m)) for m in against)):
        with each.connect() as client:
            runs.append(Run.of(list(compare_all(client, questions))))
    runs.append(bag_of_words(truth))

    rows = analyse(truth, runs)
    if as_json:
        for model, name, count, figures in rows:
            click.echo(json.dumps({"model": model, "slice": name, "pairs": count} | figures))
    else:
        show_table(cells(rows))
    if report:
        report.write(page(f"Evaluation on {pairs.name}", truth, runs, rows))
