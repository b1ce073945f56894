from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("species", "0001_initial")]
