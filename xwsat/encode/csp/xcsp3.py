"""A flat model in XCSP3-core. Variable N is called xN."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from xwsat.encode.csp.flat import Flat, runs
from xwsat.encode.dimacs import Sink, comment_text

# An XML comment can hold neither two hyphens together nor a control character.
_UNSAFE = re.compile("[%\0-\t\v-\x1f\ufffe\uffff]|(?<=-)-")


def write(flat: Flat, file: Sink, comments: Iterable[str]) -> None:
    """`urllib.parse.unquote` gives the comments back."""
    escaped = (_UNSAFE.sub(lambda each: quote(each[0]).replace("-", "%2D"), line) for line in comments)
    file.write(b"<!--\n" + comment_text(escaped, "#") + b"-->\n")
    for line in _lines(flat):
        file.write(f"{line}\n".encode())


def _lines(flat: Flat) -> Iterator[str]:
    yield f'<instance format="XCSP3" type="{"COP" if flat.objective else "CSP"}">'
    yield "<variables>"
    for variable, domain in enumerate(flat.domains):
        values = " ".join(f"{first}..{last}" if first < last else str(first) for first, last in runs(domain))
        yield f'  <var id="x{variable}"> {values} </var>'
    yield "</variables>"
    yield "<constraints>"
    for tuples, scopes in flat.tables:
        rows = "".join(f"({','.join(map(str, row))})" for row in tuples.tolist())
        yield "  <group>"
        yield f"    <extension> <list> %... </list> <supports> {rows} </supports> </extension>"
        yield from (f"    <args> {_list(scope)} </args>" for scope in scopes)
        yield "  </group>"
    yield from (f"  <allDifferent> {_list(each)} </allDifferent>" for each in flat.all_different)
    for flag, variable, among in flat.memberships:
        values = ",".join(map(str, among.tolist()))
        yield f"  <intension> eq(x{flag},in(x{variable},set({values}))) </intension>"
    for coefficients, operator, bound in flat.sums:
        condition = f"({'ge' if operator == '>=' else 'le'},{bound})"
        yield f"  <sum> {_terms(coefficients)} <condition> {condition} </condition> </sum>"
    yield "</constraints>"
    if flat.objective:
        yield f'<objectives> <maximize type="sum"> {_terms(flat.objective)} </maximize> </objectives>'
    yield "</instance>"


def _list(variables: Iterable[int]) -> str:
    return " ".join(f"x{each}" for each in variables)


def _terms(coefficients: dict[int, int]) -> str:
    return (
        f"<list> {_list(coefficients)} </list> <coeffs> {' '.join(map(str, coefficients.values()))} </coeffs>"
    )
