drop table push_key, message, member, room, "user";
