"""A teacher's published results over several terms, for promotion."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from django.db.models import QuerySet
from django.http import Http404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.reports.blocks import Block, Document, Quotes, Row, Section, Table, Text
from evaluation.reports.formats import day, figure
from evaluation.reports.names import grade_name
from evaluation.reports.teacher.document import joined, partial_note
from evaluation.reports.teacher.history import Past, as_published, histories_of, trend_of
from evaluation.reports.teacher.trend import trend_blocks
from evaluation.reports.teacher.working import is_capped
from evaluation.reports.visibility import current_publications, reports_visible_to
from evaluation.scoring.models import TeachingResult
from surveys.base.audit import record
from surveys.base.campus import campus
from surveys.roster.models import Person


def current_results(teacher: Person, viewer: Person) -> QuerySet[TeachingResult]:
    """The latest published version of each of a teacher's results, newest first."""
    return (
        reports_visible_to(viewer)
        .filter(teacher=teacher, analysis__run__publication__in=current_publications())
        .select_related("analysis__run__publication", "analysis__run__campaign__term")
        .select_related("teaching__section")
        .defer("detail", "analysis__account", "analysis__trained", "analysis__tiers")
        .order_by(
            "-analysis__run__campaign__closes_at", "-analysis__run", "teaching__section__code"
        )
    )


def read_dossier(
    teacher: Person, viewer: Person, terms: Collection[int] = (), *, exported: bool = False
) -> tuple[Document, dict[int, str]]:
    """The dossier over `terms`, or all if none is given, and every term that it could cover."""
    visible = list(current_results(teacher, viewer))
    if not visible and not (viewer == teacher or viewer.is_office):
        raise Http404
    on_offer = {r.analysis.run.campaign.term_id: r.analysis.run.campaign.term.name for r in visible}
    chosen = on_offer.keys() & terms or on_offer.keys()
    results = {r.pk: r for r in visible if r.analysis.run.campaign.term_id in chosen}
    history = as_published(histories_of([teacher.pk])[teacher.pk])
    included = [past for past in history if past.id in results]
    by_family = defaultdict(list)
    for past in included:
        by_family[past.family].append(past)

    sections = [
        Section(pasts[-1].questionnaire_name, [*_questionnaire(pasts, results)])
        for pasts in by_family.values()
    ]
    if replies := [*_replies(included, results)]:
        sections.append(Section(_("The teacher's replies and improvement plans"), replies))
    notices = [partial_note()] if len(visible) < len(history) else []
    if len(chosen) < len(on_offer):
        left_out = joined(*(name for pk, name in on_offer.items() if pk not in chosen))
        notices.append(Text(_("Terms left out: %(terms)s") % {"terms": left_out}, "notice"))
    if sections:
        notices.append(
            Text(
                _(
                    "Scores are as last published. A teacher's score is the mean over their "
                    "teachings on one questionnaire; scores on different questionnaires cannot be "
                    "compared. Too few answers is no adverse finding."
                )
            )
        )
    if exported or viewer != teacher:
        action = gettext_noop("Exported a dossier") if exported else gettext_noop("Read a dossier")
        record(viewer, action, person=teacher)
    number = "" if teacher.is_erased else teacher.number
    document = Document(
        above=campus().name,
        title=str(teacher),
        subtitle=joined(_("Teaching dossier"), number, str(teacher.department or "")),
        footer=joined(str(teacher), _("As of %(date)s") % {"date": day(timezone.now())}),
        notices=notices,
        sections=sections,
    )
    return document, on_offer


def _questionnaire(pasts: list[Past], results: dict[int, TeachingResult]) -> Iterator[Block]:
    name = pasts[-1].questionnaire_name
    if points := trend_of(pasts):
        yield from trend_blocks(points, joined(_("Trend"), name))
    rows, analysis = [], None
    for past in pasts:
        if past.analysis != analysis:
            version = _("Version %(version)s") % {"version": past.version} if past.reason else ""
            rows.append(Row([joined(past.campaign_name, version)], bold=True))
            analysis = past.analysis
        rows.append(_teaching(results[past.id]))
    columns = [(_("Section"), "words"), (_("Score"), "num"), (_("Grade"), "words")]
    columns += [(_("95%% interval") % {}, "num"), (_("Ballots"), "num")]
    yield Text(_("Each teaching"), "subheading")
    yield Table(joined(_("Each teaching"), name), columns, rows)


def _teaching(result: TeachingResult) -> Row:
    ballots = f"{result.n} / {result.invited}" if result.invited else str(result.n)
    interval = "–" if result.low is None else f"{figure(result.low)}–{figure(result.high)}"
    grade = joined(
        result.get_status_display() if result.score is None else "",
        grade_name(result.analysis, result.grade),
        _("Lowered by a quota") if is_capped(result) else "",
        _("Borderline") if result.borderline else "",
        _("Low response") if result.low_response else "",
    )
    cells = [str(result.teaching.section), figure(result.score), grade, interval, ballots]
    return Row(cells, link=reverse("report", args=[result.pk]))


def _replies(pasts: list[Past], results: dict[int, TeachingResult]) -> Iterator[Block]:
    for past in pasts:
        if past.reply and past.replied_at:
            yield Text(joined(past.term, str(results[past.id].teaching.section)), "subheading")
            yield Quotes([(past.reply, day(past.replied_at))])
