import pytest
from django.urls import reverse

from evaluation.reports.comments import bulk, moderation
from evaluation.reports.comments.screening import screen_new_comments
from evaluation.reports.comments.words import held_words
from surveys.base.errors import Refused
from surveys.base.models import AuditEvent, Job
from surveys.campaigns.models import Comment
from tests.cast import work_off
from tests.evaluation.reports.publishing_steps import page, pdf, publish, rate, result_of

COMMENTS = ["Clear examples", "Ring 13800138000 soon", "Ask MA101-01-s2", "A stupid timetable"]


def comment(start):
    return Comment.objects.get(text__startswith=start)


@pytest.fixture
def screened(cast):
    rate(cast, COMMENTS, ["Too fast"])
    screen_new_comments()


def test_screening_holds_comments_without_anyone_seeing_them(cast, client_of, screened):
    assert dict(Comment.objects.filter(state="held").values_list("text", "held_for")) == dict(
        zip(COMMENTS[1:], ["contact", "classmate", "word"], strict=True)
    )
    office = client_of(cast.office)
    assert "Ring" not in page(office, "campaign-comments", cast.campaign.pk)
    cast.campaign.refresh_from_db()
    assert not cast.campaign.answers_seen and moderation.count_unmoderated(cast.campaign) == 0
    started = office.post(reverse("campaign-comments", args=[cast.campaign.pk]), follow=True)
    cast.campaign.refresh_from_db()
    assert cast.campaign.answers_seen and b"Ring" in started.content


def test_nobody_moderates_an_open_campaign(cast, client_of):
    rate(cast, COMMENTS, close=False)
    response = client_of(cast.office).post(reverse("campaign-comments", args=[cast.campaign.pk]))
    assert b"until the campaign has closed" in response.content
    with pytest.raises(Refused, match="until the campaign is closed"):
        bulk.release_clear_comments(cast.campaign, cast.office)


def test_only_released_words_reach_teacher_and_head(cast, client_of, screened):
    pk, office = result_of(publish(cast), cast.teaching).pk, client_of(cast.office)
    assert "Clear examples" not in page(client_of(cast.teacher), "report", pk)
    office.post(reverse("comments-release", args=[cast.campaign.pk]))
    for start, form in (
        ("Ring", {"action": "redact", "text": "Ring […] soon"}),
        ("Ask", {"action": "hide"}),
    ):
        office.post(reverse("comment-decide", args=[cast.campaign.pk, comment(start).pk]), form)
    head = client_of(cast.head)
    for text in (page(client_of(cast.teacher), "report", pk), pdf(head, "report-pdf", pk)):
        assert "Clear examples" in text and "Ring […] soon" in text and "shortened" in text
        assert not any(words in text for words in ("13800138000", "Ask", "stupid", "Too fast"))
    assert moderation.count_unmoderated(cast.campaign) == 1
    assert head.get(reverse("campaign-comments", args=[cast.campaign.pk])).status_code == 404
    trail = str(list(AuditEvent.objects.values_list("action", "subject", "reason")))
    assert all(action in trail for action in ("in bulk", "Redacted a comment", "Hid a comment"))
    assert "Ring" not in trail and "Ask" not in trail


@pytest.mark.parametrize(
    ("text", "why"),
    [("A fine timetable", "only take"), ("***", "Hide it"), ("A stupid  timetable", "taken out")],
)
def test_redacting_only_takes_words_out(cast, screened, text, why):
    with pytest.raises(Refused, match=why):
        moderation.redact_comment(comment("A stupid"), text, cast.office)
    assert comment("A stupid").state == "held"


def test_an_office_member_never_moderates_their_own_teaching(cast, client_of, screened):
    cast.teacher.is_office = True
    cast.teacher.save()
    assert bulk.release_clear_comments(cast.campaign, cast.teacher) == 1
    assert comment("Clear").state == "clear"
    with pytest.raises(Refused, match="cannot moderate"):
        moderation.hide_comment(comment("A stupid"), cast.teacher)
    client, queue = client_of(cast.teacher), reverse("campaign-comments", args=[cast.campaign.pk])
    assert b"timetable" not in client.get(queue, {"state": "held", "q": "stupid"}).content
    decide = reverse("comment-decide", args=[cast.campaign.pk, comment("A stupid").pk])
    assert client.post(decide, {"action": "release"}).status_code == 404


@pytest.mark.parametrize("jobs", [0, 1])
def test_a_new_word_list_screens_undecided_comments_again(
    cast, client_of, screened, monkeypatch, jobs
):
    monkeypatch.setattr(bulk, "MOST_WHILE_WAITING", 4 - jobs)
    moderation.release_comment(comment("Too fast"), cast.office)
    address = reverse("held-words", args=[cast.campaign.pk])
    client_of(cast.office).post(address, {"words": "examples，fast\r\n\r\n examples"})
    assert Job.objects.filter(kind=bulk.CHANGE_HELD_WORDS).count() == jobs
    work_off()
    screen_new_comments()
    assert held_words() == ["examples", "fast"]
    states = [comment(start).state for start in ("Clear", "A stupid", "Too fast")]
    assert states == ["held", "clear", "released"]


def test_a_large_release_is_a_job_and_the_queue_says_when_all_is_decided(
    cast, client_of, screened, monkeypatch
):
    monkeypatch.setattr(bulk, "MOST_WHILE_WAITING", 1)
    office, queue = client_of(cast.office), reverse("campaign-comments", args=[cast.campaign.pk])
    office.post(queue)
    job = office.post(reverse("comments-release", args=[cast.campaign.pk])).url
    assert comment("Clear").state == "clear"
    work_off()
    assert "Released 2 comments." in office.get(job).text
    waiting = office.get(queue).text
    assert "data-undecided" in waiting and "No comment is waiting." not in waiting
    Comment.objects.filter(state="held").update(state="hidden")
    for state in ("", "held", "released"):
        done = office.get(queue, {"state": state}).text
        assert "No comment is waiting." in done and "data-undecided" not in done
        assert ("Clear examples" in done) == (state == "released")


def test_the_queue_works_by_keyboard(browser, live_server, cast, client_of, screened):
    from playwright.sync_api import expect

    moderation.comments_to_moderate(cast.campaign, cast.office)
    session = client_of(cast.office).cookies["sessionid"].value
    tab = browser.new_page()
    tab.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    tab.goto(live_server.url + reverse("campaign-comments", args=[cast.campaign.pk]))
    for key in "jkhre":
        tab.keyboard.press(key)
    editor = tab.locator("textarea:focus")
    editor.fill("Ring me")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator(".errorlist:not(:empty)")).to_contain_text("only take words out")
    editor.fill("Ring *** soon")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator(".queue")).to_contain_text("Clear examples")  # on to the next list
    tab.close()
    decided = [comment(start) for start in ("A stupid", "Ask", "Ring")]
    assert [(each.state, each.redacted) for each in decided] == [
        ("hidden", ""),
        ("released", ""),
        ("released", "Ring *** soon"),
    ]


def test_pages_of_a_search_give_each_comment_once_across_boxes(cast, client_of, screened):
    boxes = [cast.box(cast.teaching), cast.box(cast.outsider_teaching)]
    Comment.objects.bulk_create(
        Comment(box=boxes[n >= 130], prompt=0, text=f"{'Odd' if n % 2 else 'Even'} {n}")
        for n in range(220)
    )
    office, queue = client_of(cast.office), reverse("campaign-comments", args=[cast.campaign.pk])
    moderation.comments_to_moderate(cast.campaign, cast.office)

    def found(**query):
        rows = office.get(queue, {"state": "new", **query}).context["rows"]
        return [int(comment.text.split()[1]) for comment, _prompt, _reasons in rows]

    pages = [found(q="odd", page=at) for at in (1, 2, 3)]
    assert sorted(n for shown in pages for n in shown) == list(range(1, 220, 2))
    assert found(department=cast.arts.pk, q="odd") == list(range(131, 220, 2))
    assert found(q="outsider", page=2) == list(range(180, 220))
    assert found(q="nowhere") == []
