"""Made-up names and comments."""

from models_engine.scales import Wording

UNIVERSITY = Wording("Example University (made up)", "示例大学（虚构）")
HOME_CLASS = Wording("{subject} group {number}", "{subject}{number}班")


def _wordings(*pairs: str) -> list[Wording]:
    return [Wording(*pair.split("|")) for pair in pairs]


#: Course-code prefix → the department, then its courses.
DEPARTMENTS = {
    "MA": _wordings(
        "Mathematics|数学学院",
        "Calculus|高等数学",
        "Linear Algebra|线性代数",
        "Probability|概率论",
        "Numerical Methods|数值方法",
    ),
    "PH": _wordings(
        "Physics|物理学院", "Mechanics|力学", "Optics|光学", "Electronics|电子学", "Heat|热学"
    ),
    "CH": _wordings(
        "Chemistry|化学学院",
        "Organic Chemistry|有机化学",
        "Physical Chemistry|物理化学",
        "Analytical Chemistry|分析化学",
        "Biochemistry|生物化学",
    ),
    "CS": _wordings(
        "Computer Science|计算机学院",
        "Programming|程序设计",
        "Data Structures|数据结构",
        "Databases|数据库",
        "Networks|计算机网络",
    ),
    "EC": _wordings(
        "Economics|经济学院",
        "Microeconomics|微观经济学",
        "Accounting|会计学",
        "Econometrics|计量经济学",
        "Public Finance|财政学",
    ),
    "FL": _wordings(
        "Languages|外国语学院",
        "College English|大学英语",
        "Translation|翻译实践",
        "Academic Writing|学术写作",
        "Linguistics|语言学",
    ),
}
LECTURE = Wording("Lecture", "理论课")
LABORATORY = Wording("Laboratory", "实验课")


def _syllables(latin: str, chinese: str) -> list[Wording]:
    return [Wording(*pair) for pair in zip(latin.split(), chinese, strict=True)]


SURNAMES = _syllables(
    "Wang Li Zhang Liu Chen Yang Zhao Huang Zhou Wu Xu Sun Hu Zhu Gao Lin He Guo Luo Song",
    "王李张刘陈杨赵黄周吴徐孙胡朱高林何郭罗宋",
)
SYLLABLES = _syllables(
    "jia ming yu xin hao wen si zi yi chen ruo lan zhi yuan xiao qing shu ning hai yun",
    "嘉明雨欣浩文思子怡晨若兰志远晓清书宁海云",
)

PRAISE = _wordings(
    "The worked examples made the hard parts clear.|例题把难点讲透了。",
    "Always had time for questions after class.|课后答疑很耐心。",
    "The weekly summaries helped me revise.|每周的小结对复习很有帮助。",
    "Real cases showed me why the theory matters.|案例让我明白了理论的用处。",
    "Homework came back quickly, with useful notes.|作业批改及时、有用。",
    "Group discussions kept everyone involved.|小组讨论人人都能参与。",
)
ADVICE = _wordings(
    "The last few weeks went too fast.|最后几周进度太快。",
    "Please share the slides before class.|希望课前能发课件。",
    "More practice problems would help.|希望多一些练习题。",
    "It is hard to hear from the back of the room.|坐在后排听不太清楚。",
    "Tell us earlier how the exam is marked.|希望早点说明考试的评分方式。",
    "Write to me: student@example.edu|请联系我：student@example.edu",
)

POLICY = Wording("University rules", "学校评分规则")
PROPOSAL = Wording("Proposal: supervisors and a quota", "草案：督导加权与优秀比例")
WRONG_TEACHER = Wording(
    "I was on leave that term, and a colleague taught this section.",
    "该学期我在休假，这个教学班由同事代课。",
)
CORRECTION = Wording(
    "One section was rated under the wrong teacher's name.", "有一个教学班的任课教师登记有误。"
)
ROOM_CHANGED = Wording(
    "The class was moved twice, and had no projector for five weeks.",
    "该班两次更换教室，有五周没有投影设备。",
)
PLAN = Wording(
    "Next term I will post the slides a day early and slow down in the last three weeks.",
    "下学期我会提前一天发布课件，并放慢最后三周的进度。",
)


def person_name(index: int, language: str) -> str:
    # The stride visits all 8,000 combinations before it repeats one.
    rest, surname = divmod(index * 2731 + 47, len(SURNAMES))
    first, second = divmod(rest % len(SYLLABLES) ** 2, len(SYLLABLES))
    ending = (
        Wording("ping", "平") if second == first else SYLLABLES[second]
    )  # or a child's pet name
    given = SYLLABLES[first].pick(language) + ending.pick(language)
    space = " " if given.isascii() else ""
    return SURNAMES[surname].pick(language) + space + given.capitalize()
