"""`askonce import`"""

from pathlib import Path

import click

from askonce.cli.options import FILE, Service, encoding_option, with_service

_LINES_NAMED = 10


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--bank", help="The bank to add to. It is created if need be.")
@click.option("--text-column", help="The column or key with the wording.  [default: by its name]")
@encoding_option
@click.option("--dry-run", is_flag=True, help="Read the files and report, but store nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print each question as a line of JSON.")
@with_service
def import_files(
    service: Service,
    files: tuple[Path, ...],
    bank: str | None,
    text_column: str | None,
    encoding: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Add the questions in CSV, TSV, text or JSON Lines FILES to a bank.

    Nothing is stored unless every file can be read. Importing again adds only what is new, so an
    interrupted import is finished by repeating it.
    """
    from askonce.cli.calls import create_all
    from askonce.cli.display import json_line, printable
    from askonce.files.questions import read_questions
    from askonce.messages import question_message

    if bank is None and not dry_run:
        raise click.UsageError("Missing option '--bank'.")
    questions = []
    for path in files:
        read = read_questions(path, text_column, encoding)
        questions += read.questions
        columns = ", ".join(f"{field} from {column!r}" for field, column in read.columns.items())
        click.echo(printable(f"{path}: {len(read.questions):,} questions; {columns}"), err=True)
        if skipped := read.lines_without_text:
            lines = ", ".join(map(str, skipped[:_LINES_NAMED])) + ", ..." * (
                len(skipped) > _LINES_NAMED
            )
            click.echo(f"{path}: skipped {len(skipped):,} without text, on line {lines}", err=True)
    if as_json:
        for question in questions:
            click.echo(json_line(question_message(question)))
    if bank is not None and not dry_run:
        with service.connect() as client:
            created = create_all(client, bank, questions)
        known = len(questions) - created
        click.echo(
            f"Added {created:,} questions to {bank!r}; {known:,} were exact repeats.", err=as_json
        )
