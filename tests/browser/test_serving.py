"""The installed command, and the documented proxy."""

import os
import shutil
import subprocess
import sys
import tomllib
from contextlib import contextmanager

import psutil
from playwright.sync_api import expect

import playground as pg
from tests.browser import actions
from tests.browser.harness import (
    find_free_port,
    open_url,
    start_server,
    wait_until_idle,
    wait_until_up,
)
from tests.shared_files import ROOT, require
from tests.ui.helpers import encode_csv

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
FROM_CHECKOUT = (
    f"import sys; sys.path.append({str(ROOT)!r}); import playground.ui.server.cli as c; c.main()"
)


def test_the_command_serves_the_same_site_from_any_directory(page, tmp_path):
    installed = os.environ.get("INSTALLED_COMMAND")
    command = [installed] if installed else [sys.executable, "-c", FROM_CHECKOUT]
    theme = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())["theme"]["light"]
    with start_server(command=command, cwd=tmp_path) as server:
        open_url(page, f"{server.url}/?data=penguins")
        expect(actions.get_viewer(page)).to_contain_text("converged")
        primary = "node => getComputedStyle(node).getPropertyValue('--st-primary-color')"
        assert actions.get_viewer(page).evaluate(primary) == theme["primaryColor"]
        hints = page.locator("link[rel=modulepreload], link[rel=preload]")
        urls = hints.evaluate_all("links => links.map((link) => link.href)")
        assert any("viewer.js" in url for url in urls)
        for url in urls:
            assert "html" not in page.request.get(url).headers["content-type"], url
        open_url(page, f"{server.url}/svm?step=2")
        assert "Traceback" not in server.read_log()
    # The settings are known to be read, so it is now safe to leave the address to them.
    with start_server(command=command, cwd=tmp_path, address=None) as server:
        sockets = psutil.Process(server.pid).net_connections()
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


@contextmanager
def start_nginx(directory, replicas):
    port, site = find_free_port(), (ROOT / "docs/nginx.conf").read_text()
    site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
    for documented, replica in zip([8601, 8602], replicas, strict=True):
        site = site.replace(f":{documented};", f":{replica.port};")
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    paths = "".join(f"{kind}_temp_path {directory}/{kind};" for kind in kinds)
    log_format = "log_format routes '$playground_route $upstream_addr';"
    log = f"{log_format} access_log {directory}/routes routes;"
    (directory / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {directory}/pid;"
        f"events {{}} http {{ {paths} {site} {log} }}"
    )
    process = subprocess.Popen([NGINX, "-c", directory / "nginx.conf", "-e", directory / "errors"])
    try:
        wait_until_up(f"http://127.0.0.1:{port}/playground/_stcore/health", process)
        yield f"http://127.0.0.1:{port}/playground"
    finally:
        process.kill()
        process.wait()


def test_two_replicas_behind_nginx_under_a_prefix(new_page, tmp_path):
    require(NGINX, "nginx")
    data, page = pg.generate("xor", rows=50), new_page()
    with (
        start_server(prefix="playground") as one,
        start_server(prefix="playground") as two,
        start_nginx(tmp_path, [one, two]) as url,
    ):
        open_url(page, f"{url}/sigmoid")
        page.get_by_role("link", name="Logistic Playground").click()
        expect(actions.get_viewer(page)).to_contain_text("Newton converged")
        wait_until_idle(page)
        actions.upload_file(page, encode_csv(data.X, data.y))
        link, cost = actions.get_share_link(page), actions.get_readout(page, "cost J")
        assert link.startswith(f"{url}/?")
        actions.click_text(page, "Download")
        with page.expect_download() as download:
            page.get_by_role("button", name="Points and").click()
        assert (pg.read(download.value.path()).X == data.X).all()

        other = new_page()
        open_url(other, link.replace("/?", "?"))
        assert actions.get_readout(other, "cost J") == cost
        long_query = f"?padding={'a' * 7900}"
        for path in ("", "/", "/sigmoid/"):  # the first and last redirect
            assert other.request.get(f"{url}{path}{long_query}").ok
        for _ in range(30):  # new visitors, enough to reach both replicas
            other.context.clear_cookies()
            other.request.get(f"{url}/_stcore/health")
    routes = {tuple(line.split()) for line in (tmp_path / "routes").read_text().splitlines()}
    assert len({replica for _, replica in routes}) == 2
    assert len({visitor for visitor, _ in routes}) == len(routes)
