"""The API pages list the public names, and say what each gives and where it stops."""

import dataclasses
import inspect
import re
import typing

import pytest
import turbohtml

import estimand as es

PUBLIC = {
    f"{module.__name__}.{name}": value
    for module in (es, es.data, es.ix, es.ix.recorded)
    for name in module.__all__
    if not inspect.ismodule(value := getattr(module, name))
}


@pytest.fixture(scope="module")
def entries(pages):
    html = "".join(html for path, html in pages.items() if path.startswith("reference/api/"))
    found = re.findall(r'(<h2 id="(estimand\.[\w.]+)".*?)(?=<h2|</article)', html, re.DOTALL)
    return {name: turbohtml.parse_fragment(entry).remove("details") for entry, name in found}


def test_the_documented_api_is_the_public_api(entries):
    assert entries.keys() == PUBLIC.keys()
    assert [name for name, value in PUBLIC.items() if ">>>" not in value.__doc__] == []


def test_all_the_code_in_a_docstring_is_a_doctest():
    assert [name for name, value in PUBLIC.items() if "```" in value.__doc__] == []


def test_each_function_links_to_its_result_with_the_fields_and_to_its_limits(entries):
    names = {value: name for name, value in PUBLIC.items()}
    for name, function in PUBLIC.items():
        if inspect.isfunction(function):
            (said,) = (p for p in entries[name].select("p") if p.text.startswith("Result:"))
            *result, limits = (link.attr("href") for link in said.select("a"))
            assert limits.startswith("../../limits/#"), name
            if dataclasses.is_dataclass(kind := typing.get_type_hints(function)["return"]):
                assert result[0].endswith(f"#{names[kind]}"), name
                fields = {f".{f.name}" for f in dataclasses.fields(kind) if f.name[0] != "_"}
                assert fields <= {code.text for code in said.select("code")}, name


def test_each_copy_of_an_ix_function_says_that_it_is_faulty_on_purpose(entries):
    copies = "erf normal_tail mann_whitney_test ks_test ks_pvalue deal_folds hurst_exponent"
    for name in copies.split():
        assert "faulty on purpose" in " ".join(entries[f"estimand.ix.{name}"].text.split())
