import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { takeTokenFromAddress } from './api/token';
import { App } from './App';
import 'uplot/dist/uPlot.min.css';
import './styles/theme.css';
import './styles/shell.css';
import './styles/parts.css';
import './styles/charts.css';

// An answer is never kept for a page that is no longer shown: it would come back looking current.
const queries = new QueryClient({
  defaultOptions: {
    queries: {
      retry: false,
      gcTime: 0,
      networkMode: 'always',
      refetchOnWindowFocus: false,
      refetchIntervalInBackground: true,
    },
    mutations: { networkMode: 'always' },
  },
});

takeTokenFromAddress();
addEventListener('hashchange', takeTokenFromAddress);
createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queries}>
    <App />
  </QueryClientProvider>,
);
