"""Every page and API route, timed as each role that may use it."""

from types import SimpleNamespace

from django.urls import reverse

from evaluation.reports.appeals import make_appeal
from evaluation.reports.models import Publication
from evaluation.scoring.models import Run, TeachingResult
from evaluation.scoring.policies import create_policy
from evaluation.scoring.runs import start_run, start_trial
from surveys.base.models import Job
from surveys.campaigns.models import Campaign, Invitation
from surveys.roster.models import Person
from tests.access import world
from tests.access.walking import every_route
from tests.benchmarks.actions import time_actions
from tests.benchmarks.measuring import forget_peak, median_ms, peak_mb, row, table
from tests.benchmarks.term import queries_and_kb
from tests.cast import work_off

ROLES = ("office", "head", "teacher", "student", "observer")
LIMIT_MS = 300
SLOWEST_SHOWN = 12
#: These describe an open campaign; other routes get the published one.
WHILE_OPEN = "campaign campaign-rates campaign-completion campaign-qr api-rates api-completion"
BEFORE_OPENING = "campaign campaign-open campaign-assign campaign-window-add api-readiness"


def add_objects():
    """One of everything that an address can name, the largest of its kind."""
    office, teacher = (Person.objects.get(number=number) for number in ("office", "teacher"))
    publication = Publication.objects.latest("pk")
    run, current = publication.run, Campaign.objects.get(state="open")
    result = TeachingResult.objects.filter(analysis__run=run, teacher=teacher).latest("n")
    box = current.boxes.latest("invited")
    cast = SimpleNamespace(
        office=office, teacher=teacher, term=current.term, questionnaire=box.questionnaire
    )
    draft = Campaign.objects.create(
        name="Draft", term=current.term, opens_at=current.opens_at, closes_at=current.closes_at
    )
    draft.choices.create(questionnaire=box.questionnaire)
    policy = create_policy("Trimmed", {"trim": 0.1}, office)
    trial = start_trial(run, office, policy)
    work_off()
    unpublished = start_run(run.campaign, office, world.QUICK)
    work_off()
    invitations = Invitation.objects.filter(student__number="student", state="open")
    return {
        "term_id": current.term_id,
        "department_id": result.department_id,
        "section_id": box.teaching.section_id,
        "teaching_id": result.teaching_id,
        "person_id": teacher.pk,
        "questionnaire_id": box.questionnaire_id,
        "job_id": Job.objects.latest("pk").pk,
        "campaign_id": run.campaign_id,
        "open_campaign": current.pk,
        "draft": draft.pk,
        "run_id": run.pk,
        "first_id": Run.objects.earliest("pk").pk,
        "second_id": run.pk,
        "trial": trial.pk,
        "unpublished": unpublished.pk,
        "policy_id": policy.pk,
        "publication_id": publication.pk,
        "result_id": result.pk,
        "appeal_id": make_appeal(result, "Not my section", teacher).pk,
        "box_id": current.boxes.filter(teaching__assignments__campaign=current)[0].pk,
        "invitation_id": invitations.filter(box__sealed=False)[0].pk,
        **world.experts(cast),
        **world.uploads(cast),
    }


def visits(objects):
    """(route's name, role, address) for each route whose objects exist."""
    for route in every_route():
        if "GET" not in route.methods or not set(route.objects.values()) <= objects.keys():
            continue
        values = {name: objects[key] for name, key in route.objects.items()}
        query = "&".join(f"{n[1:]}={values.pop(n)}" for n in list(values) if n.startswith("?"))
        variants = [values]
        for names, key in ((WHILE_OPEN, "open_campaign"), (BEFORE_OPENING, "draft")):
            variants += [values | {"campaign_id": objects[key]}] * (route.name in names.split())
        roles = [role for role in ROLES if role in route.allowed]
        for path in dict.fromkeys(reverse(route.name, kwargs=kwargs) for kwargs in variants):
            for role in roles[:1] if "anonymous" in route.allowed else roles:
                narrowed = role == "head" or route.name == "run-compare"
                yield route.name, role, f"{path}?{query}" if query and narrowed else path


def time_routes(site):
    objects = site.call(add_objects)
    visitors = {role: site.visitor(role) for role in ROLES}
    pages, files = [], []
    forget_peak(site.web)
    for name, role, path in visits(objects):
        # The first request draws the charts that are not in the cache yet.
        drawing = path if "/api/" in path else f"{path}{'&' if '?' in path else '?'}draw=1"
        reply = visitors[role].get(drawing, allow_redirects=False)
        assert reply.status_code < 500, path
        if reply.status_code == 200:
            is_file = "Content-Disposition" in reply.headers
            ms = median_ms(site, role, path, 1 if is_file else 3)
            figures = (ms, name, role, path, *site.call(queries_and_kb, role, path))
            (files if is_file else pages).append(figures)
    pages.sort(reverse=True)
    over = sum(ms > LIMIT_MS for ms, *_ in pages)
    print(
        f"\n{len(pages)} views of {len({page[1] for page in pages})} routes:"
        f" median {pages[len(pages) // 2][0]:.0f} ms, {over} over {LIMIT_MS} ms,"
        f" at most {max(page[4] for page in pages)} queries."
        f" Largest web process: {peak_mb(site.web)} MB."
    )
    for title, rows in (("Slowest pages", pages[: SLOWEST_SHOWN + over]), ("Downloads", files)):
        table(title, "As", "ms", "Queries", "KB")
        for ms, _name, role, path, queries, kb in rows:
            row(f"`{path}`", role, f"{ms:,.0f}", queries, f"{kb:,.0f}")
    report_actions(site.call(time_actions, [page[2:4] for page in pages], objects))


def report_actions(timings):
    timings.sort(key=lambda timing: -timing.ms)
    lists = [timing for timing in timings if timing.action.method == "GET"]
    writes = [timing for timing in timings if timing.action.method != "GET"]
    for title, some in (("Searches, filters, sorts and last pages", lists), ("Writes", writes)):
        over = sum(timing.ms > LIMIT_MS for timing in some)
        print(
            f"\n{title}: {len(some)} on {len({timing.action.route for timing in some})} routes:"
            f" median {some[len(some) // 2].ms:.0f} ms, {over} over {LIMIT_MS} ms,"
            f" at most {max(timing.queries for timing in some)} queries."
        )
        table("Slowest", "What", "ms", "Queries")
        for ms, queries, _wrote, action in some[: SLOWEST_SHOWN + over]:
            row(f"`{action.method} {action.path}`", action.label, f"{ms:,.0f}", queries)
    idle = {t.action.route for t in writes} - {t.action.route for t in writes if t.wrote}
    print(f"\nRoutes that only previewed or refused what was sent: {', '.join(sorted(idle))}.")
