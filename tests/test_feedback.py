"""Each option of a question gets the feedback that speaks of that option, in both editions."""

import re

import pytest

from helpers.exercises import Question, check
from helpers.language import set_language
from softmax_course.checker.course import by_name

pytestmark = pytest.mark.in_step

# For each answer, words that its feedback has and the question's other feedback lacks.
FEEDBACK = """
broadcasting a | does not remember | 不记得
broadcasting b | matched with the two columns | 两列
broadcasting c | there would be an error | 会报错
renumbering a | only names | 只是名字
renumbering b | original order | 原始顺序
renumbering c | easier or harder | 更容易
real_order a | Postcodes | 邮政编码
real_order b | Sizes | 尺码
real_order c | fabrics | 面料
real_order d | digits | 1 或 7
score_meaning a | Add 100 | 加上 100
score_meaning b | negative | 负数
score_meaning c | only beside | 相比
divide_by_sum a | do add up to 1 | 确实是 1
divide_by_sum b | a negative divided | 负数除以负数
divide_by_sum c | reverses the order | 颠倒顺序
large_logits a | On paper | 在纸上
large_logits b | nearly equal | 几乎相等
large_logits c | cannot hold | 存不下
lowest_loss a | each cat | 每只猫
lowest_loss b | some surprise remains | 仍会留下
lowest_loss c | is not 0 | 不是 0
blind_model a | does not mean accurate | 不等于准确
blind_model b | is its confidence | 是它的置信度
blind_model c | how often it is wrong | 答错的比例
repeated_batch a | The sum doubles | 总和加倍
repeated_batch b | summed loss | 损失取总和
repeated_batch c | number of terms | 项数
wrong_classes a | only the probability of the true class | 真实类别的概率
wrong_classes b | spread evenly | 更喜欢
wrong_classes c | hold 0.4 | 共占 0.4
race a | often said | 很常见
race b | higher rate | 提高学习率
race c | no confident mistakes | 不会犯高置信度
huge_rate a | overflows | 上溢
huge_rate b | useful directions | 方向仍然有用
huge_rate c | Accuracy ignores | 准确率不在乎
huge_rate d | overshoots | 冲过
test_set a | No gradient | 没有提供梯度
test_set b | best luck | 最好的运气
test_set c | Averaging | 取平均
weight_pictures a | pullover | 套头衫
weight_pictures b | tells this class from | 区分开
weight_pictures c | read directly | 直接解读
inverted a | same shape | 同样的形状
inverted b | we would like | 希望如此
inverted c | gaps between logits | 差值
logits_or_probabilities a | right shape | 形状正确
logits_or_probabilities b | second time | 又做了一次
logits_or_probabilities c | leave probabilities alone | 保持原样
imbalanced_accuracy a | A coin | 抛硬币
imbalanced_accuracy b | recall | 召回率
imbalanced_accuracy c | calls everyone healthy | 都判为健康
whose_mean a | were learned | 学到的
whose_mean b | arrives alone | 单独到来
whose_mean c | a leak | 泄漏
separable_weights a | does not count mistakes | 并不统计
separable_weights b | keeps every winner | 获胜类别不变
separable_weights c | double them | 加倍
code_distance 2 | sum of the squared
code_distance 1 | where the first has
code_distance 9 - 2 | class numbers
score_by_hand -0.9 - 0.2 - 0.8 + 0.6 | still to be added
score_by_hand -0.9 - 0.2 - 0.8 + 0.6 - 0.5 | not subtracted
score_by_hand 0.9 + 0.2 + 0.8 + 0.6 + 0.5 | keeps the minus sign
parameter_count 784 * 10 | learned too
parameter_count 784 * 10 + 1 | a bias of its own
parameter_count 784 + 1 | one class's share
parameter_count 784 * 10 + 784 | not for each pixel
softmax_by_hand [0, 2 / 7, 5 / 7] | exp(0) is 1
softmax_by_hand [1, 2, 5] | Now divide
softmax_by_hand [0, 0.301, 0.699] | Exponentiate first
starting_loss 1 / 10 | That is the probability
starting_loss -2.303 | is negative
starting_loss 1 | another base
starting_loss 0 | Zero logits
logit_gradient [-0.7, 0.8, -0.1] | way downhill
logit_gradient [0, -0.8, 0] | wrong classes matter
logit_gradient [0.7, 0.2, 0.1] | log of the sum
logit_gradient [0, -1 / 0.2, 0] | with respect to the probabilities
step_count 3 * 234 | left over
step_count 235 | That is one epoch
step_count 3 | after every batch
step_count 704 | do not run on
step_count 60000 / 256 * 3 | one whole step
step_count 3 * 60000 | not for each image
score_by_hand 0.6 | another animal
parameter_count 784 + 10 | multiply
logit_gradient [0, -1, 0] | Add that of the first
best_rate [0.5, 1] | five times as steep
best_rate [0.2, 0.4] | factor of 2
best_rate [0.1, 0.1] | as far away
settled_velocity [10, 0] | only in part
settled_velocity [1.9, 0.1] | after two steps
middle_class [0.8, 3.6, 1 - -2.5] | how far the bias moves
middle_class [0.8, 3.6, 11 / 5] | the x at which
middle_class [0.8, 3.6, 3 - 2 * 2.2] | the logit at which
loss_range [0, 0.8] | cannot come near 0
loss_range [0.13, 0.86] | one of the ten
loss_range [0.13, 0.73] | runner-up is one of them
loss_range [0, 2.3] | any correct prediction
loss_range [0.88, 0.45] | the probabilities
loss_range [0.055, 0.346] | another base
step_by_hand [-0.33, 0.67, -0.33] | changes b too
step_by_hand [-0.067, 0.133, -0.067] | changes W too
step_by_hand [0.4, -0.8, 0.4] | uphill
step_by_hand [-2, 4, -2] | a rate of 1
step_by_hand [0, 0.2 * 6, 0] | starting probabilities
step_by_hand [0, 0.8, 0] | wrong classes have errors
step_by_hand [0.19, 0.62, 0.19] | before softmax
best_gap [0.8, 2.77] | also gets its share
best_gap [0.84, 1.66] | all four together
best_gap [0.84, 0.84 - 0.04] | gap is between two probabilities
best_gap [0.84, 0.84 / 0.04] | ratio
best_gap [0.84, 1.32] | another base
rare_precision [0.8, 0.8] | That is the recall
rare_precision [0.89, 0.89] | far more good garments
rare_precision [(400 + 450) / 1000, (32 + 864) / 1000] | the accuracies
rare_precision [400 / 50, 32 / 96] | by the false ones
rare_precision [50 / 450, 96 / 128] | that are false
rare_precision [0.89, 32 / (32 + 100)] | of all the garments
settled_weight [1.39, 0.14] | whole gap
settled_weight [0.69, 0.58] | twice the right one
settled_weight [0.69, 0.14] | half the right one
settled_weight [0.69, 1.15] | p itself
settled_weight [0.69, -0.29] | cannot be negative
"""
ROWS = [re.split(r" \| ", line.replace(" ", " | ", 1)) for line in FEEDBACK.strip().splitlines()]


@pytest.mark.parametrize("name", [n for n, e in by_name().items() if isinstance(e, Question)])
def test_each_answer_gets_its_own_feedback(name):
    question, rows = by_name()[name], [row[1:] for row in ROWS if row[0] == name]
    is_choice = isinstance(question.right, str)
    assert len(rows) == len({mistake.id for mistake in question.mistakes}) + is_choice
    for column, language in enumerate(["en", "zh"][: 1 + is_choice], start=1):
        set_language(language)
        said = [check(name, row[0] if is_choice else eval(row[0])).message for row in rows]
        for row, message in zip(rows, said, strict=True):
            assert [other for other in said if row[column] in other] == [message], row
