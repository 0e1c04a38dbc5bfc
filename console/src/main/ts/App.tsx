import { useEffect } from 'react';
import { Route, Switch } from 'wouter';
import { CablesPage } from './pages/CablesPage';
import { DevicePage } from './pages/DevicePage';
import { DevicesPage } from './pages/DevicesPage';
import { FabricPage } from './pages/FabricPage';
import { HostPage } from './pages/HostPage';
import { IncidentPage } from './pages/IncidentPage';
import { IncidentsPage } from './pages/IncidentsPage';
import { JobPage } from './pages/JobPage';
import { JobsPage } from './pages/JobsPage';
import { LinkPage } from './pages/LinkPage';
import { MaintenancePage } from './pages/MaintenancePage';
import { PartPage } from './pages/PartPage';
import { PortPage } from './pages/PortPage';
import { TargetsPage } from './pages/TargetsPage';
import { VoqPage } from './pages/VoqPage';
import { WhatIfPage } from './pages/WhatIfPage';
import { Header } from './shell/Header';
import { LoginProvider } from './shell/Login';
import { Banner, StatusBar } from './shell/StatusBar';
import { useTheme, zone } from './view/preferences';
import { useAddress } from './view/address';
import { useView, ViewProvider } from './view/view';

export function App() {
  useTheme();
  const times = zone.use();
  return (
    <LoginProvider>
      <ViewProvider>
        <a className="skip" href="#page">
          Skip to the page
        </a>
        <Header />
        <StatusBar />
        <Page key={times} />
      </ViewProvider>
    </LoginProvider>
  );
}

function Page() {
  const { trust, scope } = useView();
  const { path, query } = useAddress();
  const name = query.get('name') ?? '';
  useEffect(() => {
    scrollTo(0, 0);
  }, [path, name]);
  return (
    <main id="page" tabIndex={-1} className={trust} key={JSON.stringify([scope, path, name])}>
      <Banner />
      <Switch>
        <Route path="/">
          <FabricPage />
        </Route>
        <Route path="/devices">
          <DevicesPage />
        </Route>
        <Route path="/device">
          <DevicePage name={name} />
        </Route>
        <Route path="/link">
          <LinkPage name={name} />
        </Route>
        <Route path="/port">
          <PortPage name={name} />
        </Route>
        <Route path="/voq">
          <VoqPage name={name} />
        </Route>
        <Route path="/host">
          <HostPage name={name} />
        </Route>
        <Route path="/part">
          <PartPage name={name} />
        </Route>
        <Route path="/jobs">
          <JobsPage />
        </Route>
        <Route path="/job">
          <JobPage name={name} />
        </Route>
        <Route path="/incidents">
          <IncidentsPage />
        </Route>
        <Route path="/incidents/*">
          {() => <IncidentPage id={decodeURIComponent(path.slice('/incidents/'.length))} />}
        </Route>
        <Route path="/cables">
          <CablesPage />
        </Route>
        <Route path="/targets">
          <TargetsPage />
        </Route>
        <Route path="/what-if">
          <WhatIfPage />
        </Route>
        <Route path="/maintenance">
          <MaintenancePage />
        </Route>
      </Switch>
    </main>
  );
}
