from surveys.base.campus import campus, describe_campus


def test_the_campus_can_be_described_again(db):
    describe_campus("Made-up College", "UTC", "en")
    describe_campus("Made-up University", "Asia/Shanghai", "zh-hans")
    assert (campus().name, campus().time_zone) == ("Made-up University", "Asia/Shanghai")
