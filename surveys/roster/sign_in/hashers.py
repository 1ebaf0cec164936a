from django.contrib.auth.hashers import Argon2PasswordHasher


class CampusArgon2Hasher(Argon2PasswordHasher):
    """Argon2id at 19 MiB: Django's 100 MiB would stall when a lecture hall signs in at once."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1
