format: 1
id: django-py@v3
libraries: [django]
# Rust holds the settings that other Rust asks for, and walks the URL configuration.
code: django
routes: {syntax: angle, glued: true}
types:
  Urls: [django.urls, django.urls.conf, django.conf.urls]
  Views: [django.views, django.views.generic, "django.views.generic.{base,list,detail,edit}"]
  Include: []
  Site: [django.contrib.admin.AdminSite(), django.contrib.admin.sites.AdminSite()]
functions:
  setting(name): code
rules:
  - call: rest_framework.urlpatterns.format_suffix_patterns
    returns: $0
  - call: django.utils.translation.{gettext,gettext_lazy,ugettext_lazy}
    returns: $0
  - call: django.views.decorators.csrf.csrf_exempt
    returns: $0
