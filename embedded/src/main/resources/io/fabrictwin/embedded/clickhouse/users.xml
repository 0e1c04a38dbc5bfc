<!-- Written at each start of the embedded ClickHouse; changes are lost. -->
<clickhouse>
    <profiles>
        <default>
            <max_bytes_before_external_sort>268435456</max_bytes_before_external_sort>
            <max_bytes_before_external_group_by>536870912</max_bytes_before_external_group_by>
        </default>
        <reader>
            <profile>default</profile>
            <readonly>1</readonly>
            <constraints>
                <!-- Grafana sets this with every query. -->
                <max_execution_time><changeable_in_readonly/></max_execution_time>
            </constraints>
        </reader>
    </profiles>
    <users>
        <!-- chDB starts as this user, which can have no password. So it may do nothing but open the port. -->
        <default>
            <no_password/>
            <networks><ip>127.0.0.1</ip></networks>
            <profile>default</profile>
            <grants><query>GRANT SYSTEM LISTEN ON *.*</query></grants>
        </default>
        <writer>
            <password_sha256_hex>${writer}</password_sha256_hex>
            <networks><ip>127.0.0.1</ip></networks>
            <profile>default</profile>
            <grants>
                <query>GRANT ALL ON fabric_twin.*</query>
                <query>GRANT TABLE ENGINE ON ReplacingMergeTree</query>
                <query>GRANT SELECT ON system.parts</query>
                <query>GRANT SELECT ON system.parts_columns</query>
            </grants>
        </writer>
        <reader>
            <password_sha256_hex>${reader}</password_sha256_hex>
            <networks><ip>127.0.0.1</ip></networks>
            <profile>reader</profile>
            <grants>
                <query>GRANT SELECT, SHOW ON fabric_twin.*</query>
                <query>GRANT SELECT ON system.parts</query>
            </grants>
        </reader>
    </users>
</clickhouse>
