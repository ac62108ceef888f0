"""`askonce check`"""

import click

from askonce.cli.options import Service, with_service


@click.command()
@click.argument("text")
@click.option("--bank", "banks", multiple=True, help="Repeat for several.  [default: every bank]")
@click.option("--stem", default="", help="The lead-in, if TEXT is a matrix row.")
@click.option("--domain", default="", help="Picks the threshold; it is not a filter.")
@click.option("--language", default="", help="A tag such as 'de'.  [default: from the text]")
@click.option("--exclude", multiple=True, metavar="ID", help="Leave this question out.")
@click.option("--limit", default=5, show_default=True, help="The most matches to show.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole response as JSON.")
@with_service
def check(
    service: Service,
    banks: tuple[str, ...],
    exclude: tuple[str, ...],
    limit: int,
    as_json: bool,
    **draft: str,
) -> None:
    """Show the stored questions that TEXT would repeat."""
    from askonce.cli.calls import bank_names
    from askonce.cli.display import json_line, show_matches

    with service.connect(banks or None) as client:
        if not (searched := banks or bank_names(client)):
            raise click.ClickException("there are no banks yet; make one with `askonce import`")
        found = client.find_redundant(
            banks=searched, question=draft, exclude_ids=exclude, limit=limit
        )
    if as_json:
        click.echo(json_line(found))
    else:
        show_matches(found)
