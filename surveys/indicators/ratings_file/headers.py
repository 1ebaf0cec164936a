"""What headers mean, in offices' own sheets and in 问卷星, Google Forms and Qualtrics exports."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from surveys.base.sheets import Table, fold


def _words(text: str) -> tuple[str, ...]:
    return tuple(fold(word) for word in text.split(","))


#: Each role's usual headers, the most telling first.
ROLES = {
    "teacher": _words(
        "teacher id, instructor id, lecturer id, staff id, "
        "教师工号, 教工号, 工号, 教师编号, 教師工號"
    ),
    "teacher_name": _words(
        "teacher name, instructor name, lecturer name, teacher, instructor, instr, lecturer, "
        "professor, 教师姓名, 任课教师, 授课教师, 被评教师, 教师, 老师, 教師姓名, 授課教師, 教師"
    ),
    "section": _words(
        "section, section id, section code, class, class name, class id, "
        "教学班, 教学班名称, 教学班号, 选课课号, 教學班"
    ),
    "course": _words(
        "course name, course title, course, course code, module, "
        "课程名称, 课程, 课程号, 课程代码, 課程名稱, 課程"
    ),
    "department": _words("department, dept, faculty, school, 开课学院, 学院, 院系, 开课单位, 學院"),
}
_WENJUANXING = _words("提交答卷时间, 所用时间, 来源详情, 来自IP")
#: Columns about the respondent or the response, which are never ratings.
BOOKKEEPING = _WENJUANXING + _words(
    "id, no, no., #, index, row, number, name, student, student id, student name, respondent, "
    "respondent id, timestamp, time, date, year, term, semester, age, gender, sex, email, "
    "email address, phone, n, total, total score, rank, credits, "
    "序号, 编号, 来源, 总分, 排名, 姓名, 学号, 学生, 学生姓名, 性别, 年龄, 年级, 班级, 学年, 学期, "
    "学年学期, 学分, 手机号, 时间, 日期, 时间戳记, 参评人数, "
    "StartDate, EndDate, Status, IPAddress, Progress, Duration (in seconds), Finished, "
    "RecordedDate, ResponseId, RecipientLastName, RecipientFirstName, RecipientEmail, "
    "ExternalReference, LocationLatitude, LocationLongitude, DistributionChannel, UserLanguage, "
    "Q_RecaptchaScore"
)
OVERALL = re.compile(r"overall|[总總][体體]|[总總][评評]|整[体體]|[综綜]合[评評]")
COMMENT = re.compile(
    r"comment|suggest|feedback|remark|improve|testimonial|useful|建[议議]|意[见見]|[评評][语語]|留言"
)
#: Asks who the respondent is, as in "Your e-mail address, for feedback".
PERSONAL = re.compile(
    r"yourname|email|e-mail|phone|contact|studentid|"
    r"姓名|[学學][号號]|[邮郵]箱|[电電][话話]|手[机機]|[联聯][系繫絡]方式|微信|留言人"
)
_GRID = re.compile(r"(.+?)\s*\[(.+)\]")
_MATRIX = re.compile(r"(.+?)(?:—| - )(.+)")
_NUMBERED = re.compile(r"\d+\s*(?:[、．]|[.)](?!\d))\s*")


@dataclass(frozen=True)
class Item:
    header: str
    code: str  # short and unique
    text: str  # the question, without its number or group
    group: str  # "" if it has none


def known_headers() -> tuple[str, ...]:
    """For `read_table`, to tell the header of a ratings file from the titles above it."""
    return (*(word for words in ROLES.values() for word in words), "序号", "timestamp", "Q1", "Q2")


def is_wenjuanxing(table: Table) -> bool:
    return sum(fold(header) in _WENJUANXING for header in table.headers) >= 2


def is_numbered(header: str) -> bool:
    """Whether a survey tool wrote this header for a question."""
    return bool(_NUMBERED.match(header) or _GRID.fullmatch(header))


def question_text(table: Table, header: str) -> str:
    """A column's wording: Qualtrics has it under the header, and 问卷星 numbers it."""
    text = table.captions[table.headers.index(header)] or header
    numbered = _NUMBERED.match(text)
    return (text[numbered.end() :] if numbered else "") or text


def describe_items(table: Table, headers: Sequence[str]) -> list[Item]:
    """Codes, wordings and groups, from `Group [Item]`, matrix questions or merged headings."""
    texts = [question_text(table, header) for header in headers]
    stems = Counter(match[1] for text in texts if (match := _MATRIX.fullmatch(text)))
    are_codes = all(re.fullmatch(r"[A-Za-z0-9_.-]{1,20}", header) for header in headers)
    items = []
    for number, (header, text) in enumerate(zip(headers, texts, strict=True), start=1):
        group = table.bands[table.headers.index(header)]
        if grid := _GRID.fullmatch(text):
            group, text = grid.groups()
        elif (matrix := _MATRIX.fullmatch(text)) and stems[matrix[1]] > 1:
            group, text = matrix.groups()
        items.append(
            Item(header, header if are_codes else f"Q{number}", text.strip(), group.strip())
        )
    return items
