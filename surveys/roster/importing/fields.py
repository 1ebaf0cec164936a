"""What a roster's columns can hold, and the headers that registrars give them."""

from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _


class Field(NamedTuple):
    label: str | Promise
    headers: str  # separated by "|", the surest first


def _of(owners: str, things: str) -> str:
    return "|".join(f"{o} {t}" for t in things.split("|") for o in owners.split("|"))


_STUDENT = "student|learner"
_TEACHER = "teacher|instructor|lecturer|staff|faculty|professor|employee|tutor"
_ID = "ID|number|no|code|username|NetID"
_EMAIL = "email|email address|mail"
_GIVEN = "name|names|full name|first name|given name|forename"
_FAMILY = "last name|family name|surname"

FIELDS = {
    "year": Field(_("Academic year"), "academic year|year|学年|學年|开课学年|学年度|學年度"),
    "term": Field(
        _("Term"),
        "学年学期|學年學期|term|semester|term name|academic term|term code|学期|學期|开课学期",
    ),
    "department": Field(
        _("Course department"),
        "course department|offering department|offered by|academic unit|开课学院|开课院系|"
        "开课单位|开课部门|开课系|承担单位|開課學院|開課單位|開課系所",
    ),
    "course_code": Field(
        _("Course code"),
        "course code|course ID|course number|course no|catalog number|catalog nbr|module code|"
        "catalog|crse numb|unit code|subject code|"
        "课程代码|课程号|课程编号|课程编码|課程代碼|課程編號|課號",
    ),
    "subject": Field(_("Course code's prefix"), "subject|subj|subject code|subj code"),
    "course_name": Field(
        _("Course name"),
        "course name|course title|module name|module title|unit name|subject name|"
        "课程名称|课程名|課程名稱|"
        "course|module|课程|課程",
    ),
    "course_type": Field(
        _("Course type"),
        "course type|course category|component|schedule type|课程类型|课程类别|课程性质|"
        "课程属性|課程類型|課程類別",
    ),
    "section": Field(
        _("Section"),
        "section ID|section code|CRN|class nbr|section|section number|section no|sec|class number|"
        "class ID|"
        "class code|class section|section name|选课课号|教学班号|教学班编号|教学班代码|教学班ID|"
        "教学班|教学班名称|通知单编号|通知单号|课序号|课程序号|课堂号|教學班|選課課號|開課序號|"
        "班別|occurrence|class|group",
    ),
    "teacher_id": Field(
        _("Teacher's staff ID"),
        _of(_TEACHER, f"{_ID}|IDs")
        + "|教师工号|教工号|工号|职工号|教职工号|教师编号|教师号|教师代码|任课教师工号|"
        "授课教师工号|教師工號|教工號|工號|教師編號",
    ),
    "teacher_name": Field(
        _("Teacher's name"),
        _of(_TEACHER, _GIVEN)
        + "|teacher|teachers|instructor|instructors|lecturer|professor|教师姓名|任课教师|授课教师|"
        "任课教师姓名|授课教师姓名|上课教师|主讲教师|教师名称|教师|教师信息|教師姓名|任課教師|"
        "授課教師|教師|教师名",
    ),
    "teacher_family_name": Field(_("Teacher's family name"), _of(_TEACHER, _FAMILY)),
    "teacher_email": Field(
        _("Teacher's e-mail address"), _of(_TEACHER, _EMAIL) + "|教师邮箱|教师电子邮箱|教師郵箱"
    ),
    "teacher_department": Field(
        _("Teacher's department"),
        _of(_TEACHER, "department") + "|教师学院|教师所在学院|教师所在单位|教师部门|教师单位",
    ),
    "student_id": Field(
        _("Student ID"),
        _of(_STUDENT, _ID) + "|matriculation number|学号|学生学号|学生编号|學號|學生學號",
    ),
    "student_name": Field(
        _("Student's name"), _of(_STUDENT, _GIVEN) + "|student|学生姓名|学生|學生姓名"
    ),
    "student_family_name": Field(_("Student's family name"), _of(_STUDENT, _FAMILY)),
    "student_email": Field(
        _("Student's e-mail address"), _of(_STUDENT, _EMAIL) + "|学生邮箱|学生电子邮箱|學生郵箱"
    ),
    "student_department": Field(
        _("Student's department"),
        _of(_STUDENT, "department|school|college|faculty")
        + "|home department|学生学院|学生所在学院|学生院系|学生所在院系|學生學院",
    ),
    "student_home_class": Field(
        _("Student's home class"),
        "home class|student home class|cohort|student cohort|tutor group|homeroom|行政班|行政班级|"
        "行政班名称|自然班|学生班级|所在班级|学生所在班级|行政班級|學生班級",
    ),
    "status": Field(
        _("Enrolment status"),
        "enrolment status|enrollment status|registration status|RSTS code|status|选课状态|選課狀態",
    ),
    "role": Field(_("Student or teacher"), "role|course role|角色"),
}

# Headers that do not say whose they are.
BARE_HEADERS = {
    "name": f"{_GIVEN}|姓名",
    "family_name": _FAMILY,
    "email": f"{_EMAIL}|邮箱|电子邮箱|电子邮件|邮箱地址|郵箱|電子郵件",
    "department": "department|dept|school|college|faculty|学院|院系|所在学院|所在院系|学院名称|"
    "院系名称|部门|单位|學院|系所",
}

# A student's home class in some exports, and the section's name or audience in others.
CLASS_HEADERS = "班级|班级名称|专业班级|班級"

# Headers that mean this only beside a role column, or beside a subject column.
USER_ID_HEADERS = "SIS user ID|user ID|person ID|ID number|username|用户名|账号|ID"
TITLE_HEADERS = "title|descr|description"

KNOWN_HEADERS = [
    header
    for headers in (*(field.headers for field in FIELDS.values()), *BARE_HEADERS.values())
    for header in headers.split("|")
]
