from django.http import HttpRequest, HttpResponse

from annotations.admin.site import Link, page, render


@page("", "index", link=Link("Dashboard", "space_dashboard", order=0))
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "dashboard/base.html", "Dashboard")
