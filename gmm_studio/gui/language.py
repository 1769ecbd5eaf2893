"""The interface's language, through Qt's translation files."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from gmm_studio.assets import asset
from gmm_studio.messages import set_translator

CONTEXT = "GMM Studio"
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
_installed: list[QTranslator] = []


def apply_language(choice: str) -> None:
    if choice not in LANGUAGES:
        choice = "zh_CN" if QLocale.system().language() == QLocale.Language.Chinese else "en"
    while _installed:
        QCoreApplication.removeTranslator(_installed.pop())
    set_translator(str, "en")
    if choice != "en":
        qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        for name, folder in ((choice, str(asset("translations"))), (f"qtbase_{choice}", qt_folder)):
            if (translator := QTranslator()).load(name, folder):
                QCoreApplication.installTranslator(translator)
                _installed.append(translator)
        set_translator(lambda text: QCoreApplication.translate(CONTEXT, text), choice.replace("_", "-"))
