// Written by scripts/derive-keywords. Each group is a Keyword and the words that have it.
{{0, 0b0000000, 0b0000000, 0b0000000},
 "account action active admin after against aggregate algorithm always any array "
 "assign_gtids_to_anonymous_transactions at attribute authentication auto auto_increment autoextend_size "
 "avg_row_length backup begin bernoulli binlog bit block bool boolean btree buckets bulk byte cache cascaded "
 "catalog_name chain challenge_response changed channel checksum cipher class_origin client clone close code "
 "column_format column_name columns comment commit committed compact completion component compressed compression "
 "concurrent connection consistent constraint_catalog constraint_name constraint_schema contains context cpu "
 "current cursor_name data datafile datetime deallocate default_auth definer definition delay_key_write "
 "description diagnostics directory disable discard disk do dumpfile duplicate dynamic enable encryption end ends "
 "enforced engine engine_attribute engines enum error errors escape event events every exchange exclude execute "
 "expansion expire export extended extent_size factor failed_login_attempts fast faults fields file "
 "file_block_size filter finish first fixed flush following follows found full general generate geometry "
 "get_format get_source_public_key global grants group_replication gtid_only gtids handler hash help histogram "
 "history host hosts identified ignore_server_ids import inactive indexes initial initial_size initiate "
 "insert_method install instance invisible invoker io io_thread ipc isolation issuer json json_value "
 "key_block_size keyring language last leaves less level list local locked locks logfile logs master "
 "max_connections_per_hour max_queries_per_hour max_rows max_size max_updates_per_hour max_user_connections medium "
 "member memory merge message_text migrate min_rows mode modify mutex mysql_errno name names national nchar ndb "
 "ndbcluster nested network_namespace never new next no no_wait nodegroup none nowait nulls number nvarchar off "
 "offset oj old one only open optional options ordinality organization others owner pack_keys page parse_tree "
 "parser partial partitioning partitions password password_lock_time path persist persist_only phase plugin "
 "plugin_dir plugins port precedes preceding prepare preserve prev privilege_checks_user privileges process "
 "processlist profile profiles proxy query quick random read_only rebuild recover redo_buffer_size redundant "
 "reference registration relay relay_log_file relay_log_pos relay_thread relaylog reload remove reorganize repair "
 "repeatable replica replicas replicate_do_db replicate_do_table replicate_ignore_db replicate_ignore_table "
 "replicate_rewrite_db replicate_wild_do_table replicate_wild_ignore_table replication require_row_format "
 "require_table_primary_key_check reset resource respect restart restore resume retain returned_sqlstate returning "
 "returns reuse role rollback rollup rotate routine row_format rtree s3 savepoint schedule schema_name secondary "
 "secondary_engine secondary_engine_attribute secondary_load secondary_unload security serial serializable server "
 "session share shutdown signed simple skip slave slow snapshot socket some soname sounds source "
 "source_auto_position source_bind source_compression_algorithms source_connect_retry "
 "source_connection_auto_failover source_delay source_heartbeat_period source_host source_log_file source_log_pos "
 "source_password source_port source_public_key_path source_retry_count source_ssl source_ssl_ca source_ssl_capath "
 "source_ssl_cert source_ssl_cipher source_ssl_crl source_ssl_crlpath source_ssl_key source_ssl_verify_server_cert "
 "source_tls_ciphersuites source_tls_version source_user source_zstd_compression_level sql_after_gtids "
 "sql_after_mts_gaps sql_before_gtids sql_buffer_result sql_no_cache sql_thread srid stacked start starts "
 "stats_auto_recalc stats_persistent stats_sample_pages status stop storage stream string subclass_origin subject "
 "subpartition subpartitions super suspend swaps switches table_checksum table_name tables tablespace temporary "
 "temptable text than thread_priority ties timestampadd timestampdiff tls transaction triggers type types "
 "unbounded uncommitted undefined undo_buffer_size undofile unicode uninstall unknown unregister until upgrade url "
 "use_frm user_resources validation value variables vcpu view visible wait warnings without work wrapper x509 xa "
 "xid xml zone"},
{{0, 0b0000001, 0b0000001, 0b0000000},
 "row_count user"},
{{0, 0b0000010, 0b0000010, 0b0000000},
 "ascii charset collation date day hour microsecond minute month quarter second sql_tsi_day sql_tsi_hour "
 "sql_tsi_minute sql_tsi_month sql_tsi_quarter sql_tsi_second sql_tsi_year time year"},
{{0, 0b0000100, 0b0000100, 0b0000000},
 "point truncate"},
{{0, 0b0000110, 0b0000110, 0b0000000},
 "sql_tsi_week timestamp week"},
{{0, 0b0001100, 0b0001100, 0b0000000},
 "format"},
{{0, 0b0010010, 0b0010010, 0b0000000},
 "weight_string"},
{{0, 0b1111110, 0b1111110, 0b0000000},
 "coalesce linestring multilinestring multipoint multipolygon polygon"},
{{0, 0b1111111, 0b1111111, 0b0000000},
 "geomcollection geometrycollection"},
{{Attached | Distinct, 0b0000010, 0b0000010, 0b0000010},
 "count max min st_collect sum"},
{{Attached | Distinct, 0b1111110, 0b1111110, 0b1111110},
 "group_concat"},
{{Attached | Precision, 0b0000011, 0b0000011, 0b0000000},
 "curtime now sysdate"},
{{Attached, 0b0000000, 0b0000000, 0b0000000},
 "cast date_add date_sub extract position"},
{{Attached, 0b0000001, 0b0000001, 0b0000000},
 "curdate session_user system_user"},
{{Attached, 0b0000010, 0b0000010, 0b0000000},
 "trim"},
{{Attached, 0b0000010, 0b0000010, 0b0000010},
 "bit_and bit_or bit_xor json_arrayagg std stddev stddev_pop stddev_samp var_pop var_samp variance"},
{{Attached, 0b0000100, 0b0000100, 0b0000000},
 "adddate subdate"},
{{Attached, 0b0000100, 0b0000100, 0b0000100},
 "json_objectagg"},
{{Attached, 0b0001100, 0b0001100, 0b0000000},
 "mid substr substring"},
{{Distinct, 0b0000010, 0b0000010, 0b0000010},
 "avg"},
{{Quotable, 0b0000010, 0b0000010, 0b0000000},
 "reverse"},
{{Quotable, 0b0000110, 0b0000110, 0b0000000},
 "log"},
{{Quotable, 0b1111111, 0b1111111, 0b0000000},
 "abs acos addtime aes_decrypt aes_encrypt any_value asin atan atan2 benchmark bin bin_to_uuid bit_count "
 "bit_length can_access_column can_access_database can_access_table can_access_user can_access_view ceil ceiling "
 "char_length character_length coercibility compress concat concat_ws connection_id conv convert_tz cos cot crc32 "
 "current_role date_format datediff dayname dayofmonth dayofweek dayofyear degrees elt exp export_set extractvalue "
 "field find_in_set floor format_bytes format_pico_time found_rows from_base64 from_days from_unixtime "
 "get_dd_column_privileges get_dd_create_options get_dd_index_sub_part_length get_lock greatest gtid_subset "
 "gtid_subtract hex icu_version ifnull inet6_aton inet6_ntoa inet_aton inet_ntoa instr internal_auto_increment "
 "internal_avg_row_length internal_check_time internal_checksum internal_data_free internal_data_length "
 "internal_dd_char_length internal_get_comment_or_error internal_get_enabled_role_json internal_get_hostname "
 "internal_get_username internal_get_view_warning_or_error internal_index_column_cardinality internal_index_length "
 "internal_is_enabled_role internal_is_mandatory_role internal_keys_disabled internal_max_data_length "
 "internal_table_rows internal_update_time is_free_lock is_ipv4 is_ipv4_compat is_ipv4_mapped is_ipv6 is_used_lock "
 "is_uuid is_visible_dd_object isnull json_array json_array_append json_array_insert json_contains "
 "json_contains_path json_depth json_extract json_insert json_keys json_length json_merge json_merge_patch "
 "json_merge_preserve json_object json_overlaps json_pretty json_quote json_remove json_replace json_schema_valid "
 "json_schema_validation_report json_search json_set json_storage_free json_storage_size json_type json_unquote "
 "json_valid last_day last_insert_id lcase least length ln load_file locate log10 log2 lower lpad ltrim make_set "
 "makedate maketime master_pos_wait mbrcontains mbrcoveredby mbrcovers mbrdisjoint mbrequals mbrintersects "
 "mbroverlaps mbrtouches mbrwithin md5 monthname name_const nullif oct octet_length ord period_add period_diff pi "
 "pow power ps_current_thread_id ps_thread_id quote radians rand random_bytes regexp_instr regexp_like "
 "regexp_replace regexp_substr release_all_locks release_lock roles_graphml round rpad rtrim sec_to_time sha sha1 "
 "sha2 sign sin sleep soundex source_pos_wait space sqrt st_area st_asbinary st_asgeojson st_astext st_aswkb "
 "st_aswkt st_buffer st_buffer_strategy st_centroid st_contains st_convexhull st_crosses st_difference "
 "st_dimension st_disjoint st_distance st_distance_sphere st_endpoint st_envelope st_equals st_exteriorring "
 "st_frechetdistance st_geohash st_geomcollfromtext st_geomcollfromtxt st_geomcollfromwkb "
 "st_geometrycollectionfromtext st_geometrycollectionfromwkb st_geometryfromtext st_geometryfromwkb st_geometryn "
 "st_geometrytype st_geomfromgeojson st_geomfromtext st_geomfromwkb st_hausdorffdistance st_interiorringn "
 "st_intersection st_intersects st_isclosed st_isempty st_issimple st_isvalid st_latfromgeohash st_latitude "
 "st_length st_linefromtext st_linefromwkb st_lineinterpolatepoint st_lineinterpolatepoints st_linestringfromtext "
 "st_linestringfromwkb st_longfromgeohash st_longitude st_makeenvelope st_mlinefromtext st_mlinefromwkb "
 "st_mpointfromtext st_mpointfromwkb st_mpolyfromtext st_mpolyfromwkb st_multilinestringfromtext "
 "st_multilinestringfromwkb st_multipointfromtext st_multipointfromwkb st_multipolygonfromtext "
 "st_multipolygonfromwkb st_numgeometries st_numinteriorring st_numinteriorrings st_numpoints st_overlaps "
 "st_pointatdistance st_pointfromgeohash st_pointfromtext st_pointfromwkb st_pointn st_polyfromtext st_polyfromwkb "
 "st_polygonfromtext st_polygonfromwkb st_simplify st_srid st_startpoint st_swapxy st_symdifference st_touches "
 "st_transform st_union st_validate st_within st_x st_y statement_digest statement_digest_text str_to_date strcmp "
 "substring_index subtime tan time_format time_to_sec timediff to_base64 to_days to_seconds ucase uncompress "
 "uncompressed_length unhex unix_timestamp updatexml upper uuid uuid_short uuid_to_bin validate_password_strength "
 "version wait_for_executed_gtid_set weekday weekofyear yearweek"},
{{Reserved | Bare | Precision, 0b0000011, 0b0000011, 0b0000000},
 "current_time current_timestamp localtime localtimestamp utc_time utc_timestamp"},
{{Reserved | Bare, 0b0000000, 0b0000000, 0b0000000},
 "false null true"},
{{Reserved | Bare, 0b0000001, 0b0000001, 0b0000000},
 "current_date current_user utc_date"},
{{Reserved | Charset, 0b0000000, 0b0000000, 0b0000000},
 "_armscii8 _ascii _big5 _binary _cp1250 _cp1251 _cp1256 _cp1257 _cp850 _cp852 _cp866 _cp932 _dec8 _eucjpms _euckr "
 "_gb18030 _gb2312 _gbk _geostd8 _greek _hebrew _hp8 _keybcs2 _koi8r _koi8u _latin1 _latin2 _latin5 _latin7 _macce "
 "_macroman _sjis _swe7 _tis620 _ucs2 _ujis _utf16 _utf16le _utf32 _utf8 _utf8mb3 _utf8mb4"},
{{Reserved, 0b0000000, 0b0000000, 0b0000000},
 "accessible add all alter analyze and as asc asensitive before between bigint blob both by call cascade case "
 "change check collate column condition constraint continue convert create cross cube cursor databases day_hour "
 "day_microsecond day_minute day_second dec decimal declare default delayed delete desc describe deterministic "
 "distinct distinctrow div double drop dual each else elseif empty enclosed escaped except exists exit explain "
 "fetch float float4 float8 for force foreign from fulltext function generated get grant group groups having "
 "high_priority hour_microsecond hour_minute hour_second ignore in index infile inner inout insensitive int int1 "
 "int2 int3 int4 int8 integer intersect into io_after_gtids io_before_gtids is iterate join json_table key keys "
 "kill lateral leading leave like limit linear lines load lock long longblob longtext loop low_priority manual "
 "match maxvalue mediumblob mediumint mediumtext middleint minute_microsecond minute_second modifies natural "
 "no_write_to_binlog numeric of on optimize optimizer_costs option optionally or order out outer outfile over "
 "parallel partition precision primary procedure purge qualify range read read_write reads real recursive "
 "references regexp release rename require resignal restrict return revoke rlike rows schemas second_microsecond "
 "select sensitive separator set show signal smallint spatial specific sql sql_big_result sql_calc_found_rows "
 "sql_small_result sqlexception sqlstate sqlwarning ssl starting stored straight_join system table tablesample "
 "terminated then tinyblob tinyint tinytext to trailing trigger undo union unique unlock unsigned update usage use "
 "using values varbinary varchar varcharacter varying virtual when where while window with write xor year_month "
 "zerofill"},
{{Reserved, 0b0000000, 0b0000000, 0b0000001},
 "cume_dist dense_rank percent_rank rank row_number"},
{{Reserved, 0b0000000, 0b0000000, 0b0000010},
 "first_value last_value ntile"},
{{Reserved, 0b0000000, 0b0000000, 0b0000100},
 "nth_value"},
{{Reserved, 0b0000000, 0b0000000, 0b0001110},
 "lag lead"},
{{Reserved, 0b0000001, 0b0000001, 0b0000000},
 "database schema"},
{{Reserved, 0b0000100, 0b0000100, 0b0000000},
 "left mod repeat right"},
{{Reserved, 0b0001000, 0b0001000, 0b0000000},
 "if replace"},
{{Reserved, 0b0010000, 0b0010000, 0b0000000},
 "insert"},
{{Reserved, 0b1111100, 0b1111100, 0b0000000},
 "interval row"},
{{Reserved, 0b1111110, 0b1111110, 0b0000000},
 "binary char character grouping not"},
