DROP FUNCTION keep_stamped(regclass), stamp_changed();
