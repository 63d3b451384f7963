// Written by scripts/derive-keywords. Each group is a Keyword and the words that have it.
{{0, 0b0000000, 0b0000000, 0b0000000},
 "any backup begin binlog bit bool boolean byte cache checkpoint checksum clob close code column_get comment "
 "commit compressed datetime deallocate do end enum examined exclude execute fixed flush following follows "
 "function get get_format global handler help host id ignored install json language lastval local medium names "
 "national nchar nextval no number nvarchar open option options others owner parser period port precedes preceding "
 "prepare raw remove repair replica replicas reset restore role rollback savepoint security serial server session "
 "setval shutdown signed slave slaves socket some soname sounds start stop stored text ties timestampadd "
 "timestampdiff unbounded unicode uninstall upgrade value varchar2 wrapper xa"},
{{0, 0b0000001, 0b0000001, 0b0000000},
 "rownum user"},
{{0, 0b0000010, 0b0000010, 0b0000000},
 "ascii charset date day hour minute month second sql_tsi_day sql_tsi_hour sql_tsi_minute sql_tsi_month "
 "sql_tsi_second sql_tsi_year time year"},
{{0, 0b0000100, 0b0000100, 0b0000000},
 "truncate"},
{{0, 0b0000110, 0b0000110, 0b0000000},
 "timestamp"},
{{0, 0b0010010, 0b0010010, 0b0000000},
 "weight_string"},
{{0, 0b0101000, 0b0101000, 0b0000000},
 "column_add"},
{{0, 0b1010100, 0b1010100, 0b0000000},
 "column_create"},
{{0, 0b1111100, 0b1111100, 0b0000000},
 "column_delete row"},
{{0, 0b1111110, 0b1111110, 0b0000010},
 "last_value"},
{{Attached | Distinct, 0b0000010, 0b0000010, 0b0000010},
 "count max min sum"},
{{Attached | Distinct, 0b1111110, 0b1111110, 0b1111110},
 "group_concat json_arrayagg"},
{{Attached | Precision, 0b0000011, 0b0000011, 0b0000000},
 "curtime now"},
{{Attached, 0b0000000, 0b0000000, 0b0000000},
 "cast date_add date_sub extract percentile_cont percentile_disc position"},
{{Attached, 0b0000000, 0b0000000, 0b0000001},
 "cume_dist dense_rank percent_rank rank"},
{{Attached, 0b0000000, 0b0000000, 0b0000010},
 "first_value median ntile"},
{{Attached, 0b0000000, 0b0000000, 0b0000100},
 "nth_value"},
{{Attached, 0b0000000, 0b0000000, 0b0000110},
 "lag lead"},
{{Attached, 0b0000001, 0b0000001, 0b0000000},
 "curdate session_user system_user"},
{{Attached, 0b0000010, 0b0000010, 0b0000000},
 "trim trim_oracle"},
{{Attached, 0b0000010, 0b0000010, 0b0000010},
 "bit_and bit_or bit_xor std stddev stddev_pop stddev_samp var_pop var_samp variance"},
{{Attached, 0b0000100, 0b0000100, 0b0000000},
 "adddate subdate"},
{{Attached, 0b0000100, 0b0000100, 0b0000100},
 "json_objectagg"},
{{Attached, 0b0001100, 0b0001100, 0b0000000},
 "mid substr substring"},
{{Distinct, 0b0000010, 0b0000010, 0b0000010},
 "avg"},
{{NoTableAlias, 0b0000000, 0b0000000, 0b0000000},
 "window"},
{{Precision, 0b0000011, 0b0000011, 0b0000000},
 "sysdate"},
{{Quotable, 0b0000010, 0b0000010, 0b0000000},
 "password"},
{{Quotable, 0b1111111, 0b0000100, 0b0000000},
 "point"},
{{Quotable, 0b1111111, 0b1111110, 0b0000000},
 "geometrycollection linestring multilinestring multipoint multipolygon polygon"},
{{Quotable, 0b1111111, 0b1111111, 0b0000000},
 "abs acos add_months addtime aes_decrypt aes_encrypt area asbinary asin astext aswkb aswkt atan atan2 benchmark "
 "bin binlog_gtid_pos bit_count bit_length boundary buffer ceil ceiling centroid char_length character_length chr "
 "coalesce coercibility collation column_check column_exists column_json column_list compress concat "
 "concat_operator_oracle concat_ws connection_id contains conv convert_tz convexhull cos cot crc32 crc32c crosses "
 "database date_format datediff dayname dayofmonth dayofweek dayofyear decode decode_histogram decode_oracle "
 "degrees des_decrypt des_encrypt dimension disjoint elt encode encrypt endpoint envelope equals exp export_set "
 "exteriorring extractvalue field find_in_set floor format found_rows from_base64 from_days from_unixtime "
 "geomcollfromtext geomcollfromwkb geometrycollectionfromtext geometrycollectionfromwkb geometryfromtext "
 "geometryfromwkb geometryn geometrytype geomfromtext geomfromwkb get_lock glength greatest hex ifnull inet6_aton "
 "inet6_ntoa inet_aton inet_ntoa instr interiorringn intersects is_free_lock is_ipv4 is_ipv4_compat is_ipv4_mapped "
 "is_ipv6 is_used_lock isclosed isempty isnull isring issimple json_array json_array_append json_array_insert "
 "json_compact json_contains json_contains_path json_depth json_detailed json_equals json_exists json_extract "
 "json_insert json_keys json_length json_loose json_merge json_merge_patch json_merge_preserve json_normalize "
 "json_object json_overlaps json_pretty json_query json_quote json_remove json_replace json_search json_set "
 "json_type json_unquote json_valid json_value last_day last_insert_id lcase least length lengthb linefromtext "
 "linefromwkb linestringfromtext linestringfromwkb ln load_file locate log log10 log2 lower lpad lpad_oracle ltrim "
 "ltrim_oracle make_set makedate maketime master_gtid_wait master_pos_wait mbrcontains mbrdisjoint mbrequal "
 "mbrequals mbrintersects mbroverlaps mbrtouches mbrwithin md5 microsecond mlinefromtext mlinefromwkb monthname "
 "mpointfromtext mpointfromwkb mpolyfromtext mpolyfromwkb multilinestringfromtext multilinestringfromwkb "
 "multipointfromtext multipointfromwkb multipolygonfromtext multipolygonfromwkb name_const natural_sort_key nullif "
 "numgeometries numinteriorrings numpoints nvl nvl2 oct octet_length old_password ord overlaps period_add "
 "period_diff pi pointfromtext pointfromwkb pointn pointonsurface polyfromtext polyfromwkb polygonfromtext "
 "polygonfromwkb pow power quarter quote radians rand random_bytes regexp_instr regexp_replace regexp_substr "
 "release_all_locks release_lock replace_oracle reverse round row_count rpad rpad_oracle rtrim rtrim_oracle schema "
 "sec_to_time sformat sha sha1 sha2 sign sin sleep soundex space sqrt srid st_area st_asbinary st_asgeojson "
 "st_astext st_aswkb st_aswkt st_boundary st_buffer st_centroid st_contains st_convexhull st_crosses st_difference "
 "st_dimension st_disjoint st_distance st_distance_sphere st_endpoint st_envelope st_equals st_exteriorring "
 "st_geomcollfromtext st_geomcollfromwkb st_geometrycollectionfromtext st_geometrycollectionfromwkb "
 "st_geometryfromtext st_geometryfromwkb st_geometryn st_geometrytype st_geomfromgeojson st_geomfromtext "
 "st_geomfromwkb st_interiorringn st_intersection st_intersects st_isclosed st_isempty st_isring st_issimple "
 "st_length st_linefromtext st_linefromwkb st_linestringfromtext st_linestringfromwkb st_mlinefromtext "
 "st_mpointfromtext st_mpointfromwkb st_mpolyfromtext st_mpolyfromwkb st_multilinestringfromtext "
 "st_multipointfromtext st_multipointfromwkb st_multipolygonfromtext st_multipolygonfromwkb st_numgeometries "
 "st_numinteriorrings st_numpoints st_overlaps st_pointfromtext st_pointfromwkb st_pointn st_pointonsurface "
 "st_polyfromtext st_polyfromwkb st_polygonfromtext st_polygonfromwkb st_relate st_srid st_startpoint "
 "st_symdifference st_touches st_union st_within st_x st_y startpoint str_to_date strcmp substr_oracle "
 "substring_index subtime sys_guid tan time_format time_to_sec timediff to_base64 to_char to_days to_seconds "
 "touches ucase uncompress uncompressed_length unhex unix_timestamp updatexml upper uuid uuid_short version week "
 "weekday weekofyear within wsrep_last_seen_gtid wsrep_last_written_gtid wsrep_sync_wait_upto_gtid x y yearweek"},
{{Reserved | Bare | Precision, 0b0000011, 0b0000011, 0b0000000},
 "current_time current_timestamp localtime localtimestamp utc_time utc_timestamp"},
{{Reserved | Bare, 0b0000000, 0b0000000, 0b0000000},
 "false null true"},
{{Reserved | Bare, 0b0000001, 0b0000001, 0b0000000},
 "current_date current_role current_user utc_date"},
{{Reserved | Charset, 0b0000000, 0b0000000, 0b0000000},
 "_armscii8 _ascii _big5 _binary _cp1250 _cp1251 _cp1256 _cp1257 _cp850 _cp852 _cp866 _cp932 _dec8 _eucjpms _euckr "
 "_filename _gb2312 _gbk _geostd8 _greek _hebrew _hp8 _keybcs2 _koi8r _koi8u _latin1 _latin2 _latin5 _latin7 "
 "_macce _macroman _sjis _swe7 _tis620 _ucs2 _ujis _utf16 _utf16le _utf32 _utf8 _utf8mb3 _utf8mb4"},
{{Reserved | Quotable, 0b0000100, 0b0000100, 0b0000000},
 "mod"},
{{Reserved, 0b0000000, 0b0000000, 0b0000000},
 "accessible add all alter analyze and as asc asensitive before between bigint blob both by call cascade case "
 "change check collate column condition constraint continue convert create cross cursor databases day_hour "
 "day_microsecond day_minute day_second dec decimal declare default delayed delete delete_domain_id desc describe "
 "deterministic distinct distinctrow div do_domain_ids double drop dual each else elseif enclosed escaped except "
 "exists exit explain fetch float float4 float8 for force foreign from fulltext grant group having high_priority "
 "hour_microsecond hour_minute hour_second ignore ignore_domain_ids in index infile inner inout insensitive int "
 "int1 int2 int3 int4 int8 integer intersect into is iterate join key keys kill leading leave like limit linear "
 "lines load lock long longblob longtext loop low_priority master_demote_to_replica master_demote_to_slave "
 "master_ssl_verify_server_cert match maxvalue mediumblob mediumint mediumtext middleint minute_microsecond "
 "minute_second modifies natural no_write_to_binlog numeric offset on optimize optionally or order out outer "
 "outfile over page_checksum parse_vcol_expr partition portion precision primary procedure purge range read "
 "read_write reads real recursive ref_system_id references regexp release rename require resignal restrict return "
 "returning revoke rlike rows schemas second_microsecond select sensitive separator set show signal smallint "
 "spatial specific sql sql_big_result sql_calc_found_rows sql_small_result sqlexception sqlstate sqlwarning ssl "
 "starting stats_auto_recalc stats_persistent stats_sample_pages straight_join table terminated then tinyblob "
 "tinyint tinytext to trailing trigger undo union unique unlock unsigned update usage use using values varbinary "
 "varchar varcharacter varying when where while with write xor year_month zerofill"},
{{Reserved, 0b0000000, 0b0000000, 0b0000001},
 "row_number"},
{{Reserved, 0b0000100, 0b0000100, 0b0000000},
 "left repeat right"},
{{Reserved, 0b0001000, 0b0001000, 0b0000000},
 "if replace"},
{{Reserved, 0b0010000, 0b0010000, 0b0000000},
 "insert"},
{{Reserved, 0b1111100, 0b1111100, 0b0000000},
 "interval"},
{{Reserved, 0b1111110, 0b1111110, 0b0000000},
 "binary char character not"},
