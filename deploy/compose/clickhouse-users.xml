<clickhouse>
    <profiles>
        <reader>
            <readonly>1</readonly>
            <constraints>
                <!-- Grafana sets this with every query. -->
                <max_execution_time><changeable_in_readonly/></max_execution_time>
            </constraints>
        </reader>
    </profiles>
    <users>
        <default remove="remove"/>
        <writer>
            <password from_env="WRITER_PASSWORD"/>
            <networks><ip>::/0</ip></networks>
            <profile>default</profile>
            <grants>
                <query>GRANT ALL ON fabric_twin.*</query>
                <query>GRANT TABLE ENGINE ON ReplacingMergeTree</query>
                <query>GRANT SELECT ON system.parts</query>
            </grants>
        </writer>
        <reader>
            <password from_env="READER_PASSWORD"/>
            <networks><ip>::/0</ip></networks>
            <profile>reader</profile>
            <grants>
                <query>GRANT SELECT, SHOW ON fabric_twin.*</query>
                <query>GRANT SELECT ON system.parts</query>
            </grants>
        </reader>
    </users>
</clickhouse>
