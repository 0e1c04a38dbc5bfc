<!-- Written at each start of the embedded ClickHouse; changes are lost. Paths are relative to this folder. -->
<clickhouse>
    <path>./data/</path>
    <listen_host>127.0.0.1</listen_host>
    <http_port>${port}</http_port>
    <!-- A stop waits for idle connections. -->
    <keep_alive_timeout>2</keep_alive_timeout>
    <logger>
        <level>error</level>
        <console>1</console>
    </logger>
    <users_config>users.xml</users_config>
    <access_control_improvements>
        <settings_constraints_replace_previous>true</settings_constraints_replace_previous>
    </access_control_improvements>
    <mark_cache_size>67108864</mark_cache_size>
    <merge_tree>
        <!-- A part that was merged away is kept this long, in seconds, in case the machine loses power. -->
        <old_parts_lifetime>60</old_parts_lifetime>
    </merge_tree>
</clickhouse>
