from django.urls import path
from django.views.generic import RedirectView

from annotations.admin import urls as admin
from annotations.views import (
    common_words,
    intake,
    market,
    media,
    my_work,
    offline,
    phone,
    recordings,
    starting,
    study_link,
    tasks,
)

urlpatterns = [
    path("w/<str:token>/c/<slug:code>/tasks/send/", phone.exchange, name="exchange"),
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/", admin.urls),
    path("c/<slug:code>/", starting.open_link, name="open-link"),
    path("c/<slug:code>/words/", common_words.serve, name="common-words"),
    # Under /c/, so that a phone keeps it for work without signal.
    path("c/aloud/<path:name>", media.serve, name="aloud"),
    path("s/<slug:code>/", study_link.enter, name="study-link"),
    path("w/<str:token>/", my_work.home, name="home"),
    path("w/<str:token>/withdraw/", my_work.withdraw, name="withdraw"),
    path("w/<str:token>/c/<slug:code>/", starting.welcome, name="welcome"),
    path("w/<str:token>/c/<slug:code>/test/", intake.step, name="intake"),
    path("w/<str:token>/c/<slug:code>/tasks/", offline.page, name="offline"),
    path("w/<str:token>/c/<slug:code>/tasks/manifest.json", offline.manifest),
    path("w/<str:token>/<int:pk>/", tasks.task, name="task"),
    path("w/<str:token>/<int:pk>/touch/", tasks.touch, name="touch"),
    path("w/<str:token>/<int:pk>/next/", tasks.next_task, name="next-task"),
    path("w/<str:token>/listen/<int:pk>/", recordings.listen, name="listen"),
    path("m/<slug:token>/", market.entry, name="market-entry"),
    path("w/<slug:receipt>/visit/", market.visit, name="market-visit"),
    path("w/<str:token>/turn/", market.turn, name="market-turn"),
    path("work.js", offline.script, {"name": "work"}, name="work-script"),
    path("judging.js", offline.script, {"name": "judging"}, name="judging-script"),
    path("speaking.js", offline.script, {"name": "speaking"}, name="speaking-script"),
    path("sound.js", offline.script, {"name": "sound"}, name="sound-script"),
    path("service-worker.js", offline.script, {"name": "service-worker"}),
    path("media/<path:name>", media.serve, name="media"),
]
