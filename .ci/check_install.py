"""Installs Trendweave outside the checkout, from a wheel and from its git URL, and uses the demo of each."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parent.parent
PAGES = {"/": 'class="card', "/admin/trends": "plotly", "/api/v1/openapi.json": "/feed"}


def use_demo(environment: Path) -> None:
    command = [environment / "bin/trendweave", "demo", "--port", "0"]
    with subprocess.Popen(command, cwd=environment, env={}, stdout=subprocess.PIPE, text=True) as demo:
        try:
            address = next(found[0] for line in demo.stdout if (found := re.search(r"http://\S+/", line)))
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            entrance = browser.open(f"{address}demo").read().decode()
            form = {"name": "editor", "csrf_token": re.search(r'name="csrf_token" value="(.+?)"', entrance)[1]}
            browser.open(f"{address}demo", urlencode(form).encode())
            for path, wanted in PAGES.items():
                if wanted not in (page := browser.open(urljoin(address, path)).read().decode()):
                    sys.exit(f"{path} lacks {wanted}")
                for file in re.findall(r'"([^"]+\.(?:css|js|svg)(?:\?[^"]*)?)"', page):
                    browser.open(urljoin(address, file)).read()
        finally:
            demo.terminate()


with TemporaryDirectory() as folder:
    environment = Path(folder, "environment")
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)

    def pip(*words: str | Path) -> None:
        quietly = ["--quiet", "--disable-pip-version-check"]
        subprocess.run([environment / "bin/pip", *quietly, *words], cwd=folder, check=True)

    pip("wheel", "--no-deps", ROOT)
    pip("install", "--no-compile", "--constraint", ROOT / "requirements.txt", *Path(folder).glob("*.whl"))
    use_demo(environment)
    pip("install", "--no-deps", "--force-reinstall", f"git+{ROOT.as_uri()}")
    use_demo(environment)
    print("The demo works from a wheel, and from the git URL.")
