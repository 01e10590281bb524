from tests.service.test_copies import DISGUISED, ORIGINAL
from tests.support.pages import Tab, text_of
from tests.support.results import send


def test_staff_go_from_the_tab_to_a_pair_side_by_side(course, clock):
    course.round()
    ids = [
        send(course.ann, round="hw", source=ORIGINAL),
        send(course.bob, round="hw", source=DISGUISED, hours=2),
    ]
    clock.set(hours=5)
    tab = Tab(course.site, course.assistant)
    path = tab.get("/rounds/hw/similarity").location
    assert "data-live" in tab.get(path).text
    course.site.work()

    listed = tab.get(path)
    assert "100%" in text_of(listed) and "김민지 0034" in text_of(listed)
    pair = tab.get(f"{path}/{ids[0]}/{ids[1]}")
    assert pair.text.count('data-note="≈"') == 18
    assert "&lt;script&gt;alert(1)" in pair.text
    assert "19:00" in text_of(pair) and "20:00" in text_of(pair)  # in Seoul
