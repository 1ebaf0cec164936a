"""Questionnaires to start from. The papers give the indicators; the wording is ours."""

from dataclasses import dataclass

from models_engine.scales import AGREEMENT, FIVE_GRADE, FOUR_LEVEL, PERCENT, Wording
from surveys.indicators.layout import Indicator, Layout


@dataclass(frozen=True)
class Preset:
    name: Wording
    summary: Wording
    layout: Layout


def _group(code: str, en: str, zh: str, *items: tuple[str, str]) -> Indicator:
    children = (Indicator(f"{code}{n}", Wording(*item)) for n, item in enumerate(items, 1))
    return Indicator(code, Wording(en, zh), tuple(children))


def _overall(en: str, zh: str) -> Indicator:
    return Indicator("overall", Wording(en, zh))


_PROMPTS = (
    Wording("What helped you learn most?", "哪些做法对你的学习帮助最大？"),
    Wording("What one thing should change?", "你最希望改进的一点是什么？"),
)

CLASSROOM = Preset(
    Wording("Classroom teaching", "课堂教学评价"),
    Wording(
        "For lecture courses: 13 items, each answered from Excellent to Poor. After Fan and Ma.",
        "适用于理论课：13 项指标，按优秀到较差四级作答。指标出自范岩、马立平的研究。",
    ),
    Layout(
        FOUR_LEVEL,
        (
            _group(
                "A",
                "The teacher",
                "教师素养",
                ("Preparation and care for the class", "备课认真，对教学投入"),
                ("Explaining things so that I understand", "讲解清楚，让我听得懂"),
                ("Command of the subject", "专业知识扎实"),
                ("Bringing recent research into the course", "能把学科新进展带进课堂"),
            ),
            _group(
                "B",
                "The classes",
                "教学过程",
                ("Accurate, well-ordered content", "内容准确，条理清晰"),
                ("Teaching methods that suit the material", "教学方法适合课程内容"),
                ("Making me interested in the subject", "能激发我的学习兴趣"),
                ("An engaging style of their own", "授课有自己的风格，有吸引力"),
                ("Pace and level that fit our needs", "进度和难度符合我们的需要"),
                ("Keeping to the timetable and course rules", "按时上下课，遵守教学规范"),
            ),
            _group(
                "C",
                "What I gained",
                "教学效果",
                ("A good example of how to work and behave", "在做人做事上给我积极影响"),
                ("The knowledge that I take away", "我学到了扎实的知识"),
                ("My ability to apply it and to learn on my own", "我的实践和自学能力有提高"),
            ),
        ),
        _overall("All in all, how was this person's teaching?", "总体而言，这位老师教得怎么样？"),
        _PROMPTS,
    ),
)

BLENDED = Preset(
    Wording("Blended learning", "混合式教学评价"),
    Wording(
        "For courses taught partly online: 12 statements to agree or disagree with. After Yang.",
        "适用于线上线下混合式课程：12 项陈述，按同意程度作答。指标出自 Yang 的研究。",
    ),
    Layout(
        AGREEMENT,
        (
            _group(
                "A",
                "Before class",
                "课前",
                ("I could follow the course videos", "我能看懂课程视频"),
                ("The online material was worth the time I spent", "线上材料值得我花时间观看"),
                ("The self-tests prepared me for class", "课前自测帮我做好了上课准备"),
                ("I had enough time to study on my own", "我有足够的时间自主学习"),
            ),
            _group(
                "B",
                "In class",
                "课中",
                ("I got better at solving problems", "我解决问题的能力提高了"),
                ("The teacher's questions made me think critically", "老师的提问促使我深入思辨"),
                ("Working with classmates went well", "我与同学的交流合作很顺畅"),
                ("I had the chance to take an active part", "我有机会主动参与课堂"),
            ),
            _group(
                "C",
                "After class",
                "课后",
                ("The homework helped me do good work", "课后作业帮助我巩固所学"),
                ("Reviewing each other's work was useful", "同学互评对我有帮助"),
                ("The teacher's feedback helped me reflect", "老师的反馈帮助我反思"),
                ("I was ready for the task at the end of each unit", "我能完成每个单元的综合任务"),
            ),
        ),
        _overall("All in all, I learned well in this course", "总体而言，我在这门课上学得很好"),
        _PROMPTS,
    ),
)

EXPERIMENTS = Preset(
    Wording("Laboratory teaching, short", "实验教学评价（简版）"),
    Wording(
        "For laboratory courses, in brief: 9 items of our own, on five grades.",
        "适用于实验课的简短问卷：9 项自拟指标，按五级制作答。",
    ),
    Layout(
        FIVE_GRADE,
        (
            _group(
                "A",
                "Preparation",
                "实验准备",
                ("Clear aims for each experiment", "每次实验的目标明确"),
                ("Instructions that I could follow", "实验指导材料清楚易懂"),
                ("Equipment ready, and safety explained", "器材准备到位，安全事项讲清楚"),
            ),
            _group(
                "B",
                "Guidance",
                "实验指导",
                ("Demonstrations of the technique", "操作示范规范清楚"),
                ("Help when I was stuck", "遇到困难时能得到帮助"),
                ("Feedback on my reports", "实验报告的批改与反馈"),
            ),
            _group(
                "C",
                "What I gained",
                "实验效果",
                ("Skill with the equipment", "我的动手能力有提高"),
                ("Skill in analysing results", "我学会了分析实验结果"),
                ("Confidence to plan an experiment myself", "我有信心独立设计实验"),
            ),
        ),
        _overall(
            "All in all, how was this laboratory teaching?", "总体而言，这门实验课教得怎么样？"
        ),
        _PROMPTS,
    ),
)

LABORATORY = Preset(
    Wording("Laboratory teaching", "实验教学评价"),
    Wording(
        "For laboratory courses, facilities included: 20 items on five grades. After Yan et al.",
        "适用于实验课，含实验条件：20 项指标，按五级制作答。指标出自严太山等人的研究。",
    ),
    Layout(
        FIVE_GRADE,
        (
            _group(
                "A",
                "The laboratory",
                "实验环境",
                ("Condition of the laboratory", "实验室的条件"),
                ("Room to work", "操作空间是否充足"),
                ("Enough working equipment", "仪器设备齐全、完好"),
                ("Access to the laboratory when I needed it", "需要时能使用实验室"),
            ),
            _group(
                "B",
                "Support",
                "教学保障",
                ("Enough staff for the size of the class", "指导教师人数充足"),
                ("Credit that matches the practical work", "实验学分与实验量相称"),
                ("Organisation of the sessions", "实验课的组织管理"),
                ("Attention to safety", "安全教育与防护"),
            ),
            _group(
                "C",
                "The teaching",
                "教学过程",
                ("Design of the experiments", "实验项目的设计"),
                ("The teacher's patience and care", "老师耐心、认真"),
                ("The way we were guided", "指导方法得当"),
                ("Links to the theory that we learned", "与理论课的衔接"),
                ("Usefulness of the experiments", "实验内容实用"),
                ("Up-to-date content", "实验内容与时俱进"),
            ),
            _group(
                "D",
                "What I gained",
                "教学效果",
                ("Interest in the subject", "我对本学科的兴趣"),
                ("Room to try my own ideas", "我有机会尝试自己的想法"),
                ("Practical skill", "我的动手能力"),
                ("A better grasp of the theory", "我对理论的理解"),
                ("Skill in writing reports", "我撰写实验报告的能力"),
                ("Fair assessment", "考核公平合理"),
            ),
        ),
        _overall("All in all, how was this laboratory course?", "总体而言，这门实验课怎么样？"),
        _PROMPTS,
    ),
)

OBSERVATION = Preset(
    Wording("Classroom visit", "听课评价"),
    Wording(
        "For supervisors, peers and self-rating: six items, each out of 100.",
        "供督导、同行听课和教师自评使用：6 项指标，均为百分制。",
    ),
    Layout(
        PERCENT,
        (
            _group(
                "A",
                "Content",
                "教学内容",
                ("The lesson has a clear aim", "教学目标明确"),
                ("The content is accurate and current", "内容准确，联系学科前沿"),
                ("Time goes to the hard and important points", "重点突出，难点讲透"),
            ),
            _group(
                "B",
                "Delivery",
                "教学实施",
                ("Explanations are easy to follow", "讲解清晰易懂"),
                ("Students take an active part", "学生积极参与"),
                ("The teacher checks understanding and responds", "关注学情并及时调整"),
            ),
        ),
        prompts=(Wording("What went well, and what would you suggest?", "优点与建议"),),
    ),
)

PRESETS = {
    "classroom": CLASSROOM,
    "blended": BLENDED,
    "experiments": EXPERIMENTS,
    "laboratory": LABORATORY,
    "observation": OBSERVATION,
}
