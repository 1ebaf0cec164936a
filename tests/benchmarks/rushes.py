"""Many students rating at once."""

import random
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.models import Session
from django.db.models import Sum
from django.utils import timezone
from django.utils.crypto import get_random_string

from surveys.campaigns.models import BallotBox, Invitation
from surveys.indicators.presets import LABORATORY
from surveys.roster.models import Person
from surveys.roster.sign_in.lookups import SessionStore
from tests.benchmarks.load import request, send_all


def submit_all(site, requests):
    """Ballots a second. Every one must be confirmed, and stored exactly once."""
    before = site.call(count_ballots)
    load = send_all(site.port, requests)
    assert load.statuses == {302: len(requests)}, load.statuses
    assert site.call(count_ballots) == tuple(count + len(requests) for count in before)
    return load.per_second


def signed_in(student_ids):
    """A session key for each of these students."""
    keys = {pk: get_random_string(32, "abcdefghijklmnopqrstuvwxyz") for pk in student_ids}
    Session.objects.bulk_create(
        Session(
            keys[person.pk],
            SessionStore().encode(
                {
                    SESSION_KEY: str(person.pk),
                    BACKEND_SESSION_KEY: settings.AUTHENTICATION_BACKENDS[0],
                    HASH_SESSION_KEY: person.get_session_auth_hash(),
                }
            ),
            timezone.now() + timedelta(hours=2),
        )
        for person in Person.objects.filter(pk__in=keys)
    )
    return keys


def rating_requests(count, comment_share, class_of=None):
    """(opening, submitting) requests for unused invitations, anywhere or in the class of a size."""
    draw = random.Random(count)
    unused = Invitation.objects.filter(state="open", box__sealed=False)
    if class_of:
        box = BallotBox.objects.filter(sealed=False, ballots=0, invited__gte=class_of)
        unused = unused.filter(box=box.order_by("invited", "pk")[0])
    chosen = draw.sample(list(unused.order_by("pk").values_list("pk", "student_id")), count)
    sessions = signed_in({student for _, student in chosen})
    opening, submitting = [], []
    for pk, student in chosen:
        form = {f"q{n}": draw.choice("34555") for n in range(len(LABORATORY.layout.questions))}
        if draw.random() < comment_share:
            form["c0"] = "".join(draw.choices("老师讲课很认真希望多些例题 well paced", k=60))
        opening.append(request(f"/rate/{pk}/", sessions[student]))
        submitting.append(request(f"/rate/{pk}/", sessions[student], form))
    return opening, submitting


def count_ballots():
    """In open campaigns: (ballots counted, ballots really stored, invitations spent)."""
    boxes = BallotBox.objects.filter(sealed=False)
    stored = sum(map(len, boxes.values_list("answers", flat=True)))
    return (
        boxes.aggregate(n=Sum("ballots"))["n"],
        stored // len(LABORATORY.layout.questions),
        Invitation.objects.filter(box__sealed=False, state="used").count(),
    )
