"""A learner who works in the site's page."""

from playwright.sync_api import expect

SCREEN = ".screen:not([hidden])"
TIMEOUT_MILLISECONDS = 180_000  # Python may take this long to load on an overloaded machine.


class LearnerPage:
    """One tab of `context` at `url`. `errors` collects the page's uncaught exceptions."""

    def __init__(self, context, url):
        self.errors = []
        self.page = context.new_page()
        self.page.set_default_timeout(TIMEOUT_MILLISECONDS)
        self.page.on("pageerror", self.errors.append)
        self.page.goto(url)
        self.screen = self.page.locator(SCREEN)
        self.editor = self.screen.locator(".code-pane .cm-content")

    def click_button(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()

    def click_menu_item(self, name):
        self.click_button("Menu")
        self.click_button(name)

    def open_exercise(self, number):
        link = self.page.locator("#exercises a", has_text=str(number))
        link.click()
        expect(link).to_have_attribute("aria-current", "page")

    def replace_code(self, text):
        self.editor.click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(text)

    def check_code(self):
        """Choose Check, and return the status of each function, by name."""
        self.click_button("Check")
        return self.wait_for_statuses()

    def wait_for_statuses(self):
        self.screen.locator(".results[aria-busy=false] .result").first.wait_for()
        return dict(
            self.screen.locator(".result").evaluate_all(
                "cards => cards.map(card => [card.dataset.name, card.dataset.status])"
            )
        )

    def get_underlined_text(self):
        return "".join(self.screen.locator(".cm-lintRange-error").all_inner_texts())

    def wait_for_text(self, selector, text):
        self.page.locator(selector, has_text=text).first.wait_for()

    def download_work(self, path):
        with self.page.expect_download() as event:
            self.click_menu_item("Download my work")
        event.value.save_as(path)
        return path

    def load_work(self, path):
        with self.page.expect_file_chooser() as event:
            self.click_menu_item("Load a file")
        event.value.set_files(path)
