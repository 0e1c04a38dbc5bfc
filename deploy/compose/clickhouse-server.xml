<clickhouse>
    <!-- The reader's changeable_in_readonly needs this. -->
    <access_control_improvements>
        <settings_constraints_replace_previous>true</settings_constraints_replace_previous>
    </access_control_improvements>
    <!-- The server's own logs have no end by default, and would outgrow the data. -->
    <query_log><ttl>event_date + INTERVAL 7 DAY</ttl></query_log>
    <part_log><ttl>event_date + INTERVAL 7 DAY</ttl></part_log>
    <trace_log remove="remove"/>
    <text_log remove="remove"/>
    <metric_log remove="remove"/>
    <asynchronous_metric_log remove="remove"/>
    <processors_profile_log remove="remove"/>
</clickhouse>
