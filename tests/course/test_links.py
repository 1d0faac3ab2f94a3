from study import course
from study.course import Text
from study.course.links import link_references

COURSE = course.load()


def test_references_become_links_but_not_inside_code_or_links():
    markdown = "§5.3, `§5.3`, [see §1](passage:8) and [it](derivation:poisson-family)"
    assert link_references(markdown, COURSE, "he") == (
        "[§5.3](/he/read/1/5#5.3), `§5.3`, [see §1](/he/read/1/8) "
        "and [it](/he/derivations/poisson-family)"
    )


def test_every_derivation_is_linked_from_its_sections_text():
    for section in COURSE.sections.values():
        for body in section.body.values():
            text = "".join(block.markdown for block in body if isinstance(block, Text))
            assert [t.id for t in section.derivations if f"(derivation:{t.id})" not in text] == []
