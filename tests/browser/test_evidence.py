import numpy as np
from playwright.sync_api import expect

from tests.browser.helpers import box, opacities
from tests.helpers import SENTENCE


def test_the_switch_shades_by_evidence_with_named_ends_and_each_hops_push(visit, sentiment):
    page, result = visit(model="sentiment", text=SENTENCE), sentiment.analyze(SENTENCE)
    page.get_by_role("button", name="What counts").click()
    total = np.abs(result.evidence.sum(axis=0))
    np.testing.assert_allclose(opacities(page), total / total.max(), atol=0.02)
    expect(page.locator(".text-legend .end")).to_have_text(["negative", "positive"])
    pushes = [float(t.replace("−", "-")) for t in page.locator(".weight").all_inner_texts()]
    sign = 1 if result.label == "positive" else -1
    np.testing.assert_allclose(pushes, sign * result.evidence.sum(axis=1), atol=0.006)


def test_compare_has_one_switch_for_both_sides(visit):
    page = visit("compare")
    page.get_by_role("button", name="What counts").click()
    expect(page.locator(".text-legend")).to_contain_text(["evidence"] * 2)


def test_striking_a_word_changes_the_prediction_and_one_click_resets(visit):
    page = visit(model="sentiment", text="not good")
    page.get_by_text("What if:").click()
    part = page.locator(".st-key-what_if")
    figures = part.locator(".value")
    part.get_by_role("button", name="not").click()
    expect(figures).to_contain_text(["negative", "positive"])
    part.get_by_role("button", name="good").click()
    expect(part).to_contain_text("Every word is struck out")
    part.get_by_role("button", name="Reset").click()
    expect(figures).to_contain_text(["negative", "negative"])
    for hop in part.locator(".chips button").all():
        hop.click()
    expect(part).to_contain_text("negative loses")
    box(page).fill("rather lovely")
    expect(figures).to_contain_text(["positive", "positive"])
    expect(part.locator("[aria-pressed=true]")).to_have_count(0)


def test_deletion_curves_come_with_their_verdict(visit, sentiment):
    page = visit(model="sentiment", text=SENTENCE)
    page.get_by_text("Do the top words matter?").click()
    expect(page.locator(".legendtext")).to_have_text(["by evidence", "by attention", "at random"])
    shown = page.get_by_text("without the top").inner_text().replace("\u2060", "")
    assert shown == sentiment.analyze(SENTENCE).deletion().verdict
